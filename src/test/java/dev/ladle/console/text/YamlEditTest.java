package dev.ladle.console.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.yaml.Node;
import dev.ladle.yaml.YamlReader;
import dev.ladle.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class YamlEditTest {
  private static final String JOB =
      """
      # Reloads the ads 🍜
      zone:   Asia/Tokyo   # where the shop is
      variables: {region: jp, top: {type: integer, default: 10}} # two of them

      tasks:
      # The main work
      - id: reload # by day
        type: pipeline
        loop: {type: dates, from: -30 days, # a month
               to: -1 day, variables: {day: {}}}
        steps:
          # Reading
          - {id: read, type: csv-input, path: "reports/${day}.csv"} # one file
          - id: cost
            type: sql
            from: [read]
            sql: | # kept
              select *
              from read
          # Writing
          - {id: load, type: table-output, keys: [a, 'b']}
      - id: done
        message:
        values:
          - - 1
            - 2
      # The end
      """;

  private static final List<String> TEXTS =
      List.of(
          "plain",
          "",
          " padded ",
          "a, b",
          "k: v",
          "x #y",
          "${day}",
          "null",
          "007",
          "- dash",
          "-1 day",
          "two\nlines",
          "ends\nwell\n",
          "\nodd\n\n",
          "tab\there",
          "\"q\" 'r' \\",
          "*star",
          "%Y",
          "日本語🍜",
          "[x]",
          "a:",
          "bell\u0007",
          "<<",
          "a\r\nb",
          "what?",
          "12:30");

  @Test
  void aChangedValueTouchesNothingElse() {
    assertThat(edit(JOB, JOB.replace("Asia/Tokyo", "UTC").replace("-1 day", "today")))
        .isEqualTo(JOB.replace("Asia/Tokyo", "UTC").replace("-1 day", "today"));
  }

  @Test
  void aNewItemIsWrittenLikeItsNeighbour() {
    assertThat(edit("steps:\n  - {id: a} # first\n", "steps: [{id: a}, {id: b, at: [1, 2]}]"))
        .isEqualTo("steps:\n  - {id: a} # first\n  - {id: b, at: [1, 2]}\n");
    assertThat(edit("steps: [] # none yet\n", "steps: [{id: a, sql: \"x\\ny\", at: [1, 2]}]"))
        .isEqualTo("steps: # none yet\n  - id: a\n    sql: |-\n      x\n      y\n    at: [1, 2]\n");
  }

  @Test
  void aMovedItemTakesItsCommentsAlong() {
    assertThat(edit("l:\n  # one\n  - id: a # 1\n  - id: b\n", "l: [{id: b}, {id: a}]"))
        .isEqualTo("l:\n  - id: b\n  # one\n  - id: a # 1\n");
  }

  @Test
  void editingAnAnchorOrAMergeChangesOnlyThatPlace() {
    String text = "a: &base {x: 1, y: 2}\nb: *base\nc:\n  <<: *base\n  z: 3\n";
    assertThat(edit(text, "{a: {x: 9, y: 2}, b: {x: 1, y: 2}, c: {z: 3, x: 1, y: 2}}"))
        .isEqualTo("a: &base {x: 9, y: 2}\nb:\n  x: 1\n  y: 2\nc:\n  <<: *base\n  z: 3\n  x: 1\n");
    assertThatThrownBy(() -> edit(text, "{b: {x: 1, y: 2}, c: {z: 3, x: 1, y: 2}}"))
        .hasMessageContaining("make it in the YAML");
  }

  @Test
  void anyEditSaysWhatWasWantedAndKeepsTheCommentsOfEverythingElse() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      String text = seed % 5 == 0 ? JOB.replace("\n", "\r\n") : JOB;
      for (int round = 0; round < 6; round++) {
        boolean loses = random.nextBoolean();
        Node.Mapping wanted = (Node.Mapping) change(YamlReader.read("", text), random, loses, true);
        String edited = YamlEdit.apply(text, wanted);
        String context = "seed " + seed + ":\n" + text + "\nbecame\n" + edited;
        assertThat(YamlWriter.canonical(YamlReader.read("", edited)))
            .as(context)
            .isEqualTo(YamlWriter.canonical(wanted));
        assertThat(comments(edited)).as(context).contains("# Reloads the ads 🍜", "# The end");
        if (!loses) {
          assertThat(comments(edited)).as(context).containsAll(comments(text));
        }
        text = edited;
      }
    }
  }

  private static List<String> comments(String text) {
    return Pattern.compile("# .*").matcher(text).results().map(found -> found.group()).toList();
  }

  /** One change somewhere. Unless it {@code loses}, it only adds, moves or changes a scalar. */
  private static Node change(Node node, Random random, boolean loses, boolean top) {
    if (node instanceof Node.Scalar || (loses && !top && random.nextInt(8) == 0)) {
      return made(random, 2);
    }
    List<Node.Entry> parts =
        new ArrayList<>(
            node instanceof Node.Mapping mapping
                ? mapping.entries()
                : node.asList().stream().map(item -> entry("", item)).toList());
    int index = random.nextInt(Math.max(1, parts.size()));
    int choice = parts.isEmpty() ? 0 : random.nextInt(9);
    if (choice == 0) {
      parts.add(random.nextInt(parts.size() + 1), entry(key(random), made(random, 2)));
    } else if (choice == 1 && loses && (!top || parts.size() > 1)) {
      parts.remove(index);
    } else if (choice == 2) {
      parts.set(index, entry(key(random), parts.get(index).value()));
    } else if (choice == 3) {
      Collections.swap(parts, index, random.nextInt(parts.size()));
    } else {
      Node.Entry old = parts.get(index);
      parts.set(index, entry(old.key(), change(old.value(), random, loses, false)));
    }
    return node instanceof Node.Mapping
        ? new Node.Mapping(Nodes.NOWHERE, parts)
        : Nodes.list(parts.stream().map(Node.Entry::value).toList());
  }

  private static Node made(Random random, int depth) {
    int choice = depth == 0 ? 0 : random.nextInt(5);
    if (choice < 3) {
      return Nodes.text(TEXTS.get(random.nextInt(TEXTS.size())));
    }
    List<Node.Entry> parts =
        Stream.generate(() -> entry(key(random), made(random, depth - 1)))
            .limit(random.nextInt(3))
            .toList();
    return choice == 3
        ? new Node.Mapping(Nodes.NOWHERE, parts)
        : Nodes.list(parts.stream().map(Node.Entry::value).toList());
  }

  private static String key(Random random) {
    return TEXTS.get(random.nextInt(TEXTS.size())) + random.nextInt(1_000_000);
  }

  private static Node.Entry entry(String key, Node value) {
    return new Node.Entry(Nodes.NOWHERE, key, value);
  }

  private static String edit(String text, String wanted) {
    return YamlEdit.apply(text, YamlReader.read("", wanted));
  }
}
