package dev.ladle.console.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.console.text.Nodes;
import dev.ladle.core.Cancellation;
import dev.ladle.pipeline.format.SourceFile;
import dev.ladle.testing.Pipelines;
import dev.ladle.variable.Scope;
import dev.ladle.variable.Value;
import dev.ladle.yaml.Node;
import dev.ladle.yaml.YamlReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuessingTest {
  @TempDir Path folder;

  private List<String> columns(String file, String step) {
    return columns(Map.of(file, ""), step);
  }

  /** Each file comes with its value of the variable "own". */
  private List<String> columns(Map<String, String> files, String step) {
    Map<SourceFile, Scope> scopes = new HashMap<>();
    files.forEach(
        (file, own) ->
            scopes.put(
                new SourceFile(file, folder.resolve(file)),
                new Scope(
                    Map.of("own", Value.ofText(own)), ZonedDateTime.parse("2024-01-01T00:00Z"))));
    Node.Mapping guessed = Guessing.guessed(YamlReader.read("", step), scopes, new Cancellation());
    Node.Mapping columns = Nodes.asMapping(guessed.get("columns"));
    return columns.entries().stream()
        .map(each -> each.key() + " " + columns.text(each.key()))
        .toList();
  }

  @Test
  void aGuessGoesByWhereTheStepSaysItsRowsAre() throws IOException {
    Files.writeString(folder.resolve("a.json"), "{\"data\": [{\"n\": 1}], \"next\": null}");
    assertThat(columns("a.json", "{rows: data}")).containsExactly("n integer");
    Files.writeString(folder.resolve("a.xml"), "<r><about/><all><one n='1'/></all></r>");
    assertThat(columns("a.xml", "{rows: one}")).containsExactly("n integer");
    Files.writeString(folder.resolve("a.csv"), "a,b\n1,x\n2,y\n");
    assertThat(columns("a.csv", "{header: false, skip: 1}"))
        .containsExactly("column1 integer", "column2 text");
    assertThat(columns("a.csv", "{header: false, columns: {p: text, q: json}}"))
        .containsExactly("p text", "q json");
  }

  @Test
  void eachFileIsReadWithItsOwnIterationsValues() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "n\n1\n");
    Files.writeString(folder.resolve("b.csv"), "title\nn\n2\n");
    assertThat(columns(Map.of("a.csv", "0", "b.csv", "1"), "{skip: '${own}'}"))
        .containsExactly("n integer");
  }

  @Test
  void aGuessReadsTheNamedSheet() {
    try (Pipelines pipelines = new Pipelines(folder)) {
      pipelines
          .run(
              "- {id: one, type: generate, count: 1}\n- {id: out, type: excel-output, path: a.xlsx, sheet: Orders}")
          .succeeded();
    }
    assertThat(columns("a.xlsx", "{sheet: Orders}")).containsExactly("n integer");
    assertThatThrownBy(() -> columns("a.xlsx", "{sheet: Returns}")).hasMessageContaining("Returns");
  }

  @Test
  void aColumnThatARunWouldFindKeepsItsDeclaration() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "Order ID,n\n1,2\n");
    assertThat(columns("a.csv", "{columns: {order_id: text, gone: date}}"))
        .containsExactly("order_id text", "n integer");
  }
}
