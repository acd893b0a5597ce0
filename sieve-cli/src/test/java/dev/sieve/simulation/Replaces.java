package dev.sieve.simulation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a public static method that the product calls in place of another, once {@link RewritingLoader} has loaded it.
 * It has the name and the signature of the method that it replaces, with the receiver as its first parameter.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Replaces {
    /** The class of a static method. The default stands for the type of the first parameter. */
    Class<?> value() default void.class;

    /** The simple name of the one class whose calls are replaced. The default is every class. */
    String in() default "";
}
