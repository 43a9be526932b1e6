package dev.ladle.pipeline.step;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.ladle.connection.file.FileStore;
import dev.ladle.core.Failure;
import dev.ladle.data.ColumnType;
import dev.ladle.data.Columns;
import dev.ladle.data.Encoding;
import dev.ladle.data.Row;
import dev.ladle.data.Values;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.commit.FileWriting;
import dev.ladle.pipeline.format.LineOutput;
import dev.ladle.pipeline.format.SourceFile;
import dev.ladle.variable.Value;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import dev.ladle.yaml.Option.Role;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

@Kind(
    name = "json-output",
    group = "Output",
    help = "Writes one JSON object a line. A name that ends in .gz is packed.")
public record JsonOutput(
    @Option(value = PATH_HELP, role = Role.PATH) String path,
    @Option(MODE_HELP) FileWriting.Mode mode,
    @Option(value = SourceFile.CONNECTION_HELP, role = Role.CONNECTION, of = FileStore.class)
        @Nullable String connection)
    implements FileOutput {

  @Override
  public Plan plan(StepContext context) throws IOException {
    Columns columns = context.input();
    LineOutput output = new LineOutput(path, Encoding.DEFAULT, "", "\n");
    JsonFactory factory = new JsonFactory();
    return output.plan(
        columns,
        stage(context, output.appending(this::requireLines)),
        (row, out) -> out.addValue(line(factory, columns, row)));
  }

  private void requireLines(Path existing) throws IOException {
    if (new SourceFile(path, existing).firstLine(Encoding.DEFAULT).stripLeading().startsWith("[")) {
      throw new Failure("cannot add to " + path + ": it holds an array, not one object a line");
    }
  }

  private static String line(JsonFactory factory, Columns columns, Row row) throws IOException {
    StringWriter line = new StringWriter();
    try (JsonGenerator out = factory.createGenerator(line)) {
      out.writeStartObject();
      for (int index = 0; index < columns.size(); index++) {
        out.writeFieldName(columns.get(index).name());
        Object cell = row.get(index);
        if (cell == null) {
          out.writeNull();
        } else if (columns.get(index).type().equals(ColumnType.JSON)) {
          try (JsonParser nested = factory.createParser((String) cell)) {
            while (nested.nextToken() != null) {
              out.copyCurrentEventExact(nested);
            }
          }
        } else if (Value.ofCell(cell).form() == Value.Form.TEXT) {
          out.writeString(Values.text(cell));
        } else {
          out.writeRawValue(Values.text(cell));
        }
      }
      out.writeEndObject();
    }
    return line + "\n";
  }
}
