-- flights, sum of one field
SELECT sum({distance BIGINT}) FROM flights
-- flights, mean delay by carrier
SELECT {carrier VARCHAR}, count(*), avg({dep_delay INTEGER}) FROM flights GROUP BY 1 ORDER BY 1
-- flights, late from one airport
SELECT count(*), avg({air_time DOUBLE}) FROM flights WHERE {origin VARCHAR} = 'JFK' AND {arr_delay INTEGER} > 60
-- flights, busiest routes in July
SELECT {origin VARCHAR}, {dest VARCHAR}, count(*) FROM flights WHERE {month INTEGER} = 7 GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 10
-- requests, bytes by status
SELECT {status INTEGER}, count(*), sum({bytes BIGINT}) FROM requests GROUP BY 1 ORDER BY 1
-- requests, top paths
SELECT {path VARCHAR}, count(*) FROM requests WHERE {method VARCHAR} = 'GET' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
-- earthquakes, magnitude by network
SELECT {properties.net VARCHAR}, count(*), avg({properties.mag DOUBLE}) FROM earthquakes GROUP BY 1 ORDER BY 1
-- earthquakes, strong and felt
SELECT count(*), max({properties.felt INTEGER}) FROM earthquakes WHERE {properties.mag DOUBLE} > 4.5
