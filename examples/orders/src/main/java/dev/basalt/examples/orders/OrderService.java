package dev.basalt.examples.orders;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.resilience.annotation.EnableResilientMethods;

/** An ordinary Spring Boot service. Only application.properties says that its database is Basalt. */
@SpringBootApplication
@EnableResilientMethods
public class OrderService {
    public static void main(String[] args) {
        SpringApplication.run(OrderService.class, args);
    }
}
