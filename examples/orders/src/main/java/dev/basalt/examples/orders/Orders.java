package dev.basalt.examples.orders;

import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Takes orders against stock, and reports on them from the same tables. */
@RestController
class Orders {
    record Request(String customer, String item, int quantity) {}

    record Order(String id, String customer, String item, int quantity, BigDecimal total) {}

    record Sales(String item, long sold, BigDecimal revenue, int remaining) {}

    private final JdbcClient db;

    Orders(JdbcClient db) {
        this.db = db;
    }

    /** Transactions take no locks. Of two that want the same stock, one fails to commit, and is run again. */
    @PostMapping("/orders")
    @Transactional
    @Retryable(includes = ConcurrencyFailureException.class, maxRetries = 100, delay = 5, jitter = 5)
    Order place(@RequestBody Request request) {
        if (request.customer() == null || request.item() == null || request.quantity() < 1) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "Give a customer, an item and a quantity above 0");
        }
        BigDecimal price = db.sql("SELECT price FROM stock WHERE item = :item AND remaining >= :quantity")
                .paramSource(request)
                .query(BigDecimal.class)
                .optional()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.CONFLICT, "Not in stock"));
        BigDecimal total = price.multiply(BigDecimal.valueOf(request.quantity()));
        Order order =
                new Order(UUID.randomUUID().toString(), request.customer(), request.item(), request.quantity(), total);
        db.sql("UPDATE stock SET remaining = remaining - :quantity WHERE item = :item")
                .paramSource(order)
                .update();
        db.sql("INSERT INTO orders VALUES (:id, :customer, :item, :quantity, :total)")
                .paramSource(order)
                .update();
        return order;
    }

    /** Served by the index in schema.sql. */
    @GetMapping("/orders")
    List<@Nullable Order> of(@RequestParam String customer) {
        return db.sql("SELECT * FROM orders WHERE customer = ?")
                .param(customer)
                .query(Order.class)
                .list();
    }

    /** Counts every order up to the last commit, whether it is still a row or has cooled into columns. */
    @GetMapping("/report")
    List<@Nullable Sales> report() {
        return db.sql("""
                        SELECT item, sum(quantity) AS sold, sum(total) AS revenue, remaining
                        FROM orders JOIN stock USING (item)
                        GROUP BY item, remaining ORDER BY revenue DESC
                        """).query(Sales.class).list();
    }
}
