-- Queries of other shapes, over all the real tables: one a line, each after a comment that names it.
-- join-names
SELECT a.name, count(*) AS n, avg(f.dep_delay) FROM flights f JOIN airlines a ON f.carrier = a.carrier GROUP BY a.name ORDER BY n DESC
-- join-two
SELECT p.manufacturer, a.tzone, count(*) AS n FROM flights f JOIN planes p ON f.tailnum = p.tailnum JOIN airports a ON f.dest = a.faa GROUP BY p.manufacturer, a.tzone ORDER BY n DESC, 1, 2 LIMIT 10
-- join-composite
SELECT w.visib, count(*), avg(f.dep_delay) FROM flights f JOIN weather w ON f.origin = w.origin AND f.time_hour = w.time_hour GROUP BY w.visib ORDER BY w.visib
-- join-large
SELECT a.state, count(*) AS n, sum(t.distance) FROM trips t JOIN us_airports a ON t.origin = a.iata GROUP BY a.state ORDER BY n DESC, a.state LIMIT 10
-- join-selective
SELECT count(*), max(t.delay) FROM trips t, us_airports a WHERE t.destination = a.iata AND a.state = 'AK'
-- left-join
SELECT f.carrier, count(*), count(p.seats), sum(p.seats) FROM flights f LEFT JOIN planes p ON f.tailnum = p.tailnum GROUP BY f.carrier ORDER BY 1
-- anti-join
SELECT dest, count(*) FROM flights f WHERE NOT EXISTS (SELECT 1 FROM airports a WHERE a.faa = f.dest) GROUP BY dest ORDER BY dest
-- in-subquery
SELECT count(*), avg(distance) FROM flights WHERE tailnum IN (SELECT tailnum FROM planes WHERE seats > 200)
-- scalar-subquery
SELECT count(*) FROM flights WHERE dep_delay > (SELECT avg(dep_delay) FROM flights)
-- group-of-groups
SELECT n, count(*) FROM (SELECT tailnum, month, count(*) AS n FROM flights GROUP BY tailnum, month) AS t GROUP BY n ORDER BY n LIMIT 20
-- group-four-keys
SELECT month, day, carrier, dest, sum(air_time) AS minutes FROM flights WHERE air_time > 0 GROUP BY month, day, carrier, dest ORDER BY minutes DESC, 1, 2, 3, 4 LIMIT 10
-- group-nearly-unique
SELECT "date", origin, distance, count(*) AS n FROM trips GROUP BY "date", origin, distance ORDER BY n DESC, 1, 2, 3 LIMIT 10
-- many-measures
SELECT origin, carrier, count(*), sum(distance), avg(air_time), min(dep_delay), max(dep_delay), avg(arr_delay), sum(distance * 2 + air_time) FROM flights WHERE month <= 11 GROUP BY origin, carrier ORDER BY 1, 2
-- several-distincts
SELECT carrier, count(DISTINCT tailnum), count(DISTINCT dest), count(DISTINCT flight) FROM flights GROUP BY carrier ORDER BY carrier
-- select-distinct
SELECT DISTINCT carrier, dest FROM flights ORDER BY carrier, dest
-- by-week
SELECT date_trunc('week', "date") AS w, count(*) FILTER (WHERE delay > 60), count(*) FROM trips GROUP BY 1 ORDER BY 1
-- text-case
SELECT CASE WHEN delay < 0 THEN 'early' WHEN delay < 15 THEN 'on time' ELSE 'late' END AS kind, count(*) FROM trips GROUP BY 1 ORDER BY 1
-- two-columns-compared
SELECT count(*) FROM flights WHERE arr_delay > dep_delay + 30 OR (air_time > 300 AND carrier <> 'UA')
-- floating
SELECT dest, max(distance * 60e0 / air_time) AS speed, stddev_samp(arr_delay) FROM flights WHERE air_time > 0 GROUP BY dest ORDER BY speed DESC, dest LIMIT 10
-- extremes
SELECT min("date"), max("date"), min(delay), max(distance), min(origin), count(*) FROM trips
-- latest-rows
SELECT id, "date", origin, delay FROM trips WHERE destination = 'SEA' ORDER BY "date" DESC, id DESC LIMIT 20
-- key-range
SELECT * FROM flights WHERE time_hour >= TIMESTAMP '2013-07-04 00:00:00' AND time_hour < TIMESTAMP '2013-07-05 00:00:00' ORDER BY time_hour, carrier, flight
-- needle
SELECT * FROM flights WHERE tailnum = 'N14228' ORDER BY time_hour, carrier, flight
-- full-sort
SELECT flight, dest, distance FROM flights ORDER BY distance DESC, dest, flight
-- window-rank
SELECT carrier, flight, dep_delay FROM (SELECT carrier, flight, dep_delay, rank() OVER (PARTITION BY carrier ORDER BY dep_delay DESC) AS r FROM flights WHERE dep_delay IS NOT NULL) AS t WHERE r = 1 ORDER BY 1, 2
-- moving-average
SELECT origin, max(mean) FROM (SELECT origin, avg(temp) OVER (PARTITION BY origin ORDER BY time_hour ROWS BETWEEN 23 PRECEDING AND CURRENT ROW) AS mean FROM weather) AS t GROUP BY origin ORDER BY origin
-- set-operation
SELECT destination FROM trips EXCEPT SELECT dest FROM flights ORDER BY 1
-- long-text
SELECT path, count(*) AS n, sum(bytes) FROM requests WHERE lower(user_agent) LIKE '%chrome%' AND status = 200 GROUP BY path ORDER BY n DESC, path LIMIT 10
-- weather-means
SELECT origin, month, avg(temp), max(wind_speed), sum(precip) FROM weather GROUP BY origin, month ORDER BY 1, 2
-- quake-bands
SELECT floor(mag) AS band, count(*), avg(depth) FROM earthquakes WHERE place LIKE '%Alaska' OR place LIKE '%, CA' GROUP BY 1 ORDER BY 1
