package dev.ladle.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class YamlTest {
  record Sample(
      @Option("Text.") String name,
      @Option("A list.") List<String> tags,
      @Option(value = "A number.", byDefault = "3") int maxSize,
      @Option("Optional text.") @Nullable String note) {}

  private static Sample bind(String yaml) {
    Problems problems = new Problems();
    Sample sample =
        new Binder(Expansion.NONE, problems).bind(YamlReader.read("a.yaml", yaml), Sample.class);
    problems.throwIfAny();
    return sample;
  }

  @Test
  void aScalarIsTheTextAsTypedAndOnlyABareNullIsNull() {
    assertThat(bind("{name: NO, tags: [007, 1.10, ~, 'null', 2021-01-01], note: null}"))
        .isEqualTo(new Sample("NO", List.of("007", "1.10", "~", "null", "2021-01-01"), 3, null));
  }

  @Test
  void oneItemMayStandAloneAndAFileMayBeSavedOnWindows() {
    assertThat(bind("\uFEFFname: a\r\ntags: b\r\nmax-size: 1_000\r\n"))
        .isEqualTo(new Sample("a", List.of("b"), 1000, null));
  }

  @Test
  void everyProblemHasItsLine() {
    assertThatThrownBy(() -> bind("nmae: a\nmax-size: many\nnote: [a]"))
        .hasMessageContainingAll(
            "a.yaml:1: unknown key 'nmae'; did you mean 'name'?",
            "a.yaml:2: max-size",
            "a.yaml:3: note");
    assertThatThrownBy(() -> bind("name: a\nname: b"))
        .hasMessageContainingAll("a.yaml:2", "repeated");
    assertThatThrownBy(() -> bind("name: a\ntags:\n\t- b"))
        .hasMessageContainingAll("a.yaml:3", "tabs");
    assertThatThrownBy(() -> bind("name:\u00a0a\ntags: b")).hasMessageContaining("no-break");
    assertThatThrownBy(() -> bind("{name: a, b}")).hasMessageContaining("quotes");
    assertThatThrownBy(() -> bind("name: a\n---\nname: b")).hasMessageContaining("a.yaml:2");
  }

  @Test
  void aDocumentPastALimitIsRefused() {
    StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
    IntStream.range(1, 40)
        .forEach(n -> aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(n, n, n - 1, n - 1)));
    for (String yaml :
        List.of(
            aliases.toString(), "a: &a [*a]", "a: " + "[".repeat(5000), "#".repeat(3_000_001))) {
      assertThatThrownBy(() -> YamlReader.read("a.yaml", yaml))
          .isInstanceOf(InvalidDefinition.class);
    }
  }
}
