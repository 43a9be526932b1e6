package dev.ladle.loop;

import dev.ladle.core.Failure;
import dev.ladle.variable.Scope;
import dev.ladle.variable.Template;
import dev.ladle.variable.Value;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Node;
import dev.ladle.yaml.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A loop over values that are written out. */
@Kind(name = "list", help = "Once for each row of a list, which may be pasted from a spreadsheet.")
public record ListLoop(
    @Option(
            value = "The variables to set, one for each cell of a row.",
            required = true,
            role = Option.Role.NAME)
        List<String> variables,
    @Option(
            value = "A list of rows, or text with a row a line and cells split by tabs.",
            role = Option.Role.LINES)
        Node values)
    implements Loop {

  @Override
  public LoopTable table(Scope scope, LoopSources sources) {
    List<List<Value>> rows = new ArrayList<>();
    if (values instanceof Node.Scalar pasted) {
      for (String line : cell(pasted, scope).orEmpty().split("\\r\\n|[\\r\\n]")) {
        if (!trim(line).isEmpty()) {
          add(Stream.of(line.split("\t", -1)).map(text -> Value.ofText(trim(text))).toList(), rows);
        }
      }
    } else {
      for (Node row : values.asList()) {
        add(row.asList().stream().map(cell -> cell(cell, scope)).toList(), rows);
      }
    }
    return new LoopTable(variables, LoopTable.limited(rows.size()), rows::get, null, () -> {});
  }

  private void add(List<Value> row, List<List<Value>> rows) {
    if (row.size() != variables.size()) {
      throw new Failure(
          "row %d of values (%s) has %d %s, but the loop sets %d: %s"
              .formatted(
                  rows.size() + 1,
                  row.stream().map(Value::orEmpty).collect(Collectors.joining(" | ")),
                  row.size(),
                  row.size() == 1 ? "cell" : "cells",
                  variables.size(),
                  String.join(", ", variables)));
    }
    rows.add(row);
  }

  /** Spreadsheets and web pages leave no-break spaces, which strip() keeps. */
  private static String trim(String text) {
    String spaced = text.replace('\u00A0', ' ').replace('\uFEFF', ' ');
    int start = text.length() - spaced.stripLeading().length();
    return text.substring(start, start + spaced.strip().length());
  }

  private static Value cell(Node cell, Scope scope) {
    if (!(cell instanceof Node.Scalar scalar)) {
      throw new Failure("a row of values is one value or a list of them, such as [jp, 2021]");
    }
    return scalar.text() == null ? Value.NULL : Template.of(scalar.text(), scope).value();
  }

  @Override
  public List<String> named() {
    return variables;
  }

  @Override
  public boolean isFixed() {
    return true;
  }
}
