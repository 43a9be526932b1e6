package dev.ladle.pipeline.format;

import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import dev.ladle.data.BadValue;
import dev.ladle.data.CellParser;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Row;
import dev.ladle.pipeline.Flow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns records of text into rows, or into bad rows. A column past the parsers holds the file's
 * name.
 */
record Converter(Columns columns, List<CellParser> parsers) {
  /**
   * @param places for each of the record's cells, its column, or -1
   */
  void send(Cells cells, List<Integer> places, @Nullable String fileName, long origin, Flow flow) {
    int count = Math.min(places.size(), cells.values().length);
    @Nullable Object[] values = blank(fileName);
    String flaw = cells.flaw();
    for (int index = 0; flaw == null && index < count; index++) {
      int place = places.get(index);
      if (place >= parsers.size()) {
        throw new Failure("the file changed while it was being read");
      }
      try {
        if (place >= 0) {
          values[place] = parse(cells, index, parsers.get(place));
        }
      } catch (BadValue bad) {
        flaw = bad.in(columns.get(place).name()).getMessage();
      }
    }
    if (flaw == null) {
      flow.emit(new Row(values, origin));
      return;
    }
    @Nullable Object[] texts = blank(fileName);
    for (int index = 0; index < count; index++) {
      if (places.get(index) >= 0) {
        texts[places.get(index)] = cells.values()[index];
      }
    }
    flow.reject(new Row(texts, origin), flaw);
  }

  private static @Nullable Object parse(Cells cells, int index, CellParser parser) {
    String text = cells.values()[index];
    ColumnType.Family stated = cells.stated() == null ? null : cells.stated()[index];
    // A bare number in a date column, such as 20240131, is still spelt by the column's format.
    if (text == null
        || cells.stated() == null
        || (parser.format() != null && text.matches("\\d+"))) {
      return parser.parse(text);
    }
    if (stated == ColumnType.Family.TEXT) {
      return parser.type().equals(ColumnType.JSON) ? asJson(text) : parser.parse(text);
    }
    // A real number or date is in Ladle's own spelling, whatever the column's strings are in.
    return new CellParser(parser.type(), null, null, null, parser.zone()).parse(text);
  }

  /** A string that holds an object or array is that; any other is a JSON string. */
  private static @Nullable Object asJson(String text) {
    try {
      return text.startsWith("{") || text.startsWith("[")
          ? CellParser.of(ColumnType.JSON).parse(text)
          : Json.write(text);
    } catch (BadValue plain) {
      return Json.write(text);
    }
  }

  private @Nullable Object[] blank(@Nullable String fileName) {
    @Nullable Object[] values = new Object[columns.size()];
    if (fileName != null) {
      values[values.length - 1] = fileName;
    }
    return values;
  }
}
