package dev.ladle.connection.database;

import dev.ladle.data.Column;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One line of column-types.txt: a column, and values at the edges of its type.
 *
 * @param kept each value that is kept, with the text that it reads back as
 */
record ColumnSample(
    String declared, boolean keyed, Column column, List<Kept> kept, List<Object> bad) {
  /** A value, and its text when it is read back; null for NULL. */
  record Kept(Object value, String back) {}

  static List<ColumnSample> of(String database) throws IOException {
    String letter = database.equals("mysql") ? "y" : database.substring(0, 1);
    List<ColumnSample> samples = new ArrayList<>();
    for (String line :
        Files.readAllLines(Path.of("src/test/resources/databases/column-types.txt"))) {
      String[] fields = line.split(" +\\| +");
      if (!line.startsWith("#") && fields[0].contains(letter)) {
        samples.add(read(fields, "c" + samples.size()));
      }
    }
    return samples;
  }

  private static ColumnSample read(String[] fields, String name) {
    ColumnType type = ColumnType.parse(fields[2]);
    List<Kept> kept = new ArrayList<>();
    List<Object> bad = new ArrayList<>();
    for (String value : fields[3].split(" ; ")) {
      String[] sides = value.replaceFirst("^!", "").split(" => ");
      Object given = Values.convert(unescaped(sides[0]), type);
      String back = sides[sides.length - 1];
      if (value.startsWith("!")) {
        bad.add(given);
      } else {
        kept.add(new Kept(given, back.equals("NULL") ? null : unescaped(back)));
      }
    }
    return new ColumnSample(
        fields[1].replace("*", ""), !fields[1].startsWith("*"), new Column(name, type), kept, bad);
  }

  private static String unescaped(String text) {
    return text.replace("<e>", "")
        .replace("<s>", " ")
        .replace("<t>", "\t")
        .replace("<n>", "\n")
        .replace("<r>", "\r")
        .replace("<0>", "\0");
  }

  @Override
  public String toString() {
    return column.type() + " into " + declared;
  }
}
