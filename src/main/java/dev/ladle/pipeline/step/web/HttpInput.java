package dev.ladle.pipeline.step.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.connection.http.Method;
import dev.ladle.connection.http.Pointer;
import dev.ladle.connection.http.RequestOptions;
import dev.ladle.connection.http.WebApi;
import dev.ladle.core.Failure;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.Step;
import dev.ladle.pipeline.StepContext;
import dev.ladle.pipeline.format.ColumnSpec;
import dev.ladle.pipeline.format.JsonRows;
import dev.ladle.variable.JsonTemplate;
import dev.ladle.variable.Template;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads rows from a web API. */
@Kind(
    name = "http-input",
    help = "Reads rows from a web API's JSON, page after page.",
    group = "Input")
public record HttpInput(
    @Option(value = "The web API.", role = Option.Role.CONNECTION, of = WebApi.class)
        String connection,
    @Option(METHOD) @Nullable Method method,
    @Option(PATH) @Nullable Template path,
    @Option(HEADERS) Map<String, Template> headers,
    @Option(JSON) @Nullable JsonTemplate json,
    @Option(FORM) Map<String, Template> form,
    @Option("A JSON pointer to the array of rows, such as /data, if it is not the whole answer.")
        @Nullable Pointer rows,
    @Option(
            "Takes an answer with nothing at rows for an empty page, for APIs that leave out an"
                + " empty list.")
        boolean rowsOptional,
    @Option("How to get the next page.") @Nullable Paging paging,
    @Option("Takes the rows of an answer that reports errors, or more pages than are read.")
        boolean allowPartial,
    @Option(
            "The keys to keep, with their types; rows then flow as pages arrive. If left out, every"
                + " page is read first, and all keys are kept.")
        Map<String, ColumnSpec> columns)
    implements Step, RequestOptions {

  @Override
  public Inputs inputs() {
    return Inputs.NONE;
  }

  /** A GET changes nothing, so a run that resumes may simply read again. */
  @Override
  public Effect effect() {
    return chosenMethod() == Method.GET ? Effect.NONE : Effect.VISIBLE;
  }

  @Override
  public Plan plan(StepContext context) throws IOException {
    if (context.isPreview() && chosenMethod() != Method.GET) {
      throw new Failure(
          "a preview sends only GET requests, and this step reads with " + chosenMethod());
    }
    Pages pages = new Pages(this, context);
    return columns.isEmpty() ? inferred(pages, context) : declared(pages, context);
  }

  private Plan inferred(Pages pages, StepContext context) throws IOException {
    Path lines = Files.createTempFile(context.scratch(), "records", ".jsonl");
    try (Writer out = Files.newBufferedWriter(lines)) {
      pages.read(record -> writeLine(record, out), () -> !context.isPreview() || pages.rows() == 0);
    }
    return JsonRows.plan(context, lines, source(), Map.of());
  }

  private static void writeLine(JsonNode record, Writer out) {
    try {
      out.append(record.toString()).append('\n');
    } catch (IOException full) {
      throw Failure.of("cannot keep the answers on disk", full);
    }
  }

  private Plan declared(Pages pages, StepContext context) {
    JsonRows.Declared typed = new JsonRows.Declared(columns, context.scope().base().getZone());
    long origin = context.origin(source());
    Set<String> unseen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    unseen.addAll(columns.keySet());
    return new Plan.Java(
        typed.columns(),
        typed.columns().asText(),
        flow -> {
          pages.read(
              record -> {
                if (!unseen.isEmpty()) {
                  record.fieldNames().forEachRemaining(unseen::remove);
                }
                typed.send(record, origin + pages.rows(), flow);
              },
              () -> {
                flow.flush();
                return true;
              });
          if (pages.rows() > 0 && !unseen.isEmpty()) {
            context.note(
                "no record had these keys, so their columns are NULL: "
                    + String.join(", ", unseen));
          }
        });
  }

  /** What bad rows name as their file; the record's number is their line. */
  private String source() {
    return "the records from '" + connection + "'";
  }
}
