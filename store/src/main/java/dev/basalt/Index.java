package dev.basalt;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a record's table an index on this field, which is built when the table is next opened. Fields that share a name
 * make one index, in the order that they are declared. Taking the mark away leaves the index until it is dropped.
 *
 * {@snippet :
 * record Order(@Key long id, @Index String city, @Index(unique = true) String invoice) {}
 * List<Order> found = db.table("orders", Order.class).index("city").find("Oslo");
 * }
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Index {
    /** By default the field's. In the store, the index goes by the table's name, an underscore, and this. */
    String name() default "";

    /** Whether no two rows may have the same value. Nulls never clash. */
    boolean unique() default false;
}
