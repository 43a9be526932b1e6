package dev.ladle.yaml;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes a record that a {@code type} key selects: a step, task, loop or connection. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Kind {
  /** The value of {@code type}. */
  String name();

  /** What it does, in one or two sentences. */
  String help();

  /** Its heading in the palette and the reference, such as "Input". */
  String group() default "";
}
