package dev.ladle.console.form;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One part of a generated form; the tag "options" shows a list of them. */
public sealed interface Control {
  Caption caption();

  String widget();

  /**
   * @param name what its values are sent as
   * @param key its option's key, which stays while rows come and go
   * @param inRow whether its label and help are left to the list that holds it
   */
  record Caption(
      String name,
      String key,
      String label,
      String help,
      boolean required,
      String error,
      String note,
      boolean inRow) {}

  /**
   * @param widget text, line, lines, code, table, secret, flag or select
   * @param options a select's choices, or suggestions for text
   * @param columns whether the page's list of columns is suggested
   */
  record Input(
      Caption caption,
      String widget,
      String value,
      String placeholder,
      List<String> options,
      boolean columns,
      boolean variables)
      implements Control {}

  /**
   * A record's options.
   *
   * @param optional whether a switch turns it on
   * @param type which of several records it is, if there is a choice
   */
  record Group(Caption caption, boolean optional, boolean on, String type, List<Control> controls)
      implements Control {
    @Override
    public String widget() {
      return "group";
    }
  }

  /** A list or map. Its last row is blank, and typing there adds one. */
  record Rows(Caption caption, List<Line> lines) implements Control {
    @Override
    public String widget() {
      return "rows";
    }
  }

  /**
   * @param key a map's key
   * @param lead what stands beside the key
   * @param more what stands below; folded away if there is a lead
   */
  record Line(
      @Nullable Input key,
      @Nullable Control lead,
      List<Control> more,
      boolean open,
      boolean blank,
      String note,
      String error) {}
}
