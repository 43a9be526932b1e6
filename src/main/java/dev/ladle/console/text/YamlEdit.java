package dev.ladle.console.text;

import dev.ladle.core.Failure;
import dev.ladle.yaml.InvalidDefinition;
import dev.ladle.yaml.Node;
import dev.ladle.yaml.YamlReader;
import dev.ladle.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes YAML text say what a changed tree says, with edits so small that the comments and layout of
 * everything else stay.
 *
 * <p>Each pass reads the text again and mends what still differs, so the result is checked by the
 * reader itself. That also keeps an alias at its value when the anchor's is edited.
 */
public final class YamlEdit {
  /** A collection that gains or loses more parts than this is written anew. */
  private static final int MOST_CHANGES = 100;

  private static final int MOST_PASSES = 4 * MOST_CHANGES;

  private final Splices splices;

  /** The mapping whose entries take their comments along. If there is one, no key is renamed. */
  private final @Nullable Node byName;

  private YamlEdit(String text, @Nullable Node byName) {
    splices = new Splices(text);
    this.byName = byName;
  }

  public static String apply(String original, Node.Mapping wanted) {
    return edit(original, wanted, null);
  }

  /**
   * The same, for a change that renames nothing: a new key never takes over the comments of one
   * that goes. In the mapping at the path, one that goes also takes the comments above it along.
   */
  public static String applyByName(String original, Node.Mapping wanted, List<String> path) {
    return edit(original, wanted, Nodes.at(wanted, path));
  }

  private static String edit(String original, Node.Mapping wanted, @Nullable Node byName) {
    String text = original.isEmpty() || original.endsWith("\n") ? original : original + "\n";
    try {
      for (int pass = 0; pass < MOST_PASSES; pass++) {
        YamlEdit edit = new YamlEdit(text, byName);
        Node.Mapping old = YamlReader.read("", text);
        Extent top = Extent.of(text);
        if (top == null || top.parts().isEmpty()) {
          if (!wanted.entries().isEmpty()) {
            edit.splices.append(wanted, top);
          }
        } else if (!edit.mapping(top, old, wanted)) {
          break;
        }
        if (edit.splices.isEmpty()) {
          return pass == 0 ? original : text;
        }
        text = edit.splices.apply();
      }
    } catch (InvalidDefinition broken) {
      throw new Failure(
          "this change would break the YAML, perhaps an alias; make it in the YAML itself", broken);
    }
    throw new Failure("this change cannot be made here; make it in the YAML itself");
  }

  private void value(Extent parent, Extent.Part part, Node old, Node wanted) {
    if (Nodes.same(old, wanted)) {
      return;
    }
    Extent extent = part.value();
    boolean edited = false;
    if (!extent.parts().isEmpty()) {
      if (old instanceof Node.Mapping before && wanted instanceof Node.Mapping after) {
        edited = !after.entries().isEmpty() && mapping(extent, before, after);
      } else if (old instanceof Node.Sequence before && wanted instanceof Node.Sequence after) {
        edited = !after.items().isEmpty() && list(extent, before.items(), after.items());
      }
    }
    if (!edited) {
      splices.replace(parent, part, wanted);
    }
  }

  /** False if the mapping must be written anew. */
  private boolean mapping(Extent extent, Node.Mapping old, Node.Mapping wanted) {
    List<String> own = extent.parts().stream().map(Extent.Part::key).toList();
    Map<String, Node> before = values(old);
    Map<String, Node> after = values(wanted);
    boolean merges = own.contains("<<") && !before.containsKey("<<");
    if (merges) {
      if (before.keySet().stream().anyMatch(key -> !own.contains(key) && !after.containsKey(key))) {
        return false;
      }
      after.entrySet().removeIf(each -> inherited(each, own, before));
    }
    List<String> keys = new ArrayList<>(after.keySet());
    if (merges) {
      // What is merged in has no place of its own, so the written order stands.
      keys.removeAll(own);
      keys.addAll(
          0, own.stream().filter(key -> key.equals("<<") || after.containsKey(key)).toList());
    }
    int index = firstDifference(own, keys);
    if (index < 0) {
      for (Extent.Part part : extent.parts()) {
        Node was = before.get(part.key());
        if (was != null) {
          value(extent, part, was, Objects.requireNonNull(after.get(part.key())));
        }
      }
      return true;
    } else if (wanted.equals(byName)
        && extent.form() == Extent.Form.BLOCK
        && addOrRemove(extent, own, keys, after)) {
      return true;
    } else if (changes(own, keys) > MOST_CHANGES) {
      return false;
    }
    boolean gone = index < own.size() && !keys.contains(own.get(index));
    boolean added = index < keys.size() && !own.contains(keys.get(index));
    // Where one key takes another's name, that other must be renamed first.
    int renamed =
        gone && added
            ? index
            : IntStream.range(index, own.size() == keys.size() ? own.size() : index)
                .filter(
                    at ->
                        !own.contains(keys.get(at))
                            && Nodes.same(before.get(own.get(at)), after.get(keys.get(at))))
                .findFirst()
                .orElse(-1);
    if (renamed >= 0 && byName == null) {
      splices.rename(extent, extent.parts().get(renamed), keys.get(renamed));
    } else if (added) {
      splices.insert(
          extent, index, keys.get(index), Objects.requireNonNull(after.get(keys.get(index))));
    } else if (gone) {
      splices.remove(extent, index);
    } else {
      splices.swap(extent, index, own.indexOf(keys.get(index)));
    }
    return true;
  }

  /** Adds all the new entries or, if there are none, removes all the old. False if neither. */
  private boolean addOrRemove(
      Extent extent, List<String> own, List<String> keys, Map<String, Node> values) {
    if (!Set.copyOf(own).containsAll(keys)) {
      int place = 0;
      for (String key : keys) {
        if (own.contains(key)) {
          place = own.indexOf(key) + 1;
        } else {
          splices.insert(extent, place, key, Objects.requireNonNull(values.get(key)));
        }
      }
      return true;
    }
    IntStream.range(0, own.size())
        .filter(index -> !keys.contains(own.get(index)))
        .forEach(index -> splices.removeWhole(extent, index));
    return own.size() > keys.size();
  }

  private static boolean inherited(
      Map.Entry<String, Node> entry, List<String> own, Map<String, Node> before) {
    return !own.contains(entry.getKey())
        && Nodes.same(before.get(entry.getKey()), entry.getValue());
  }

  /** False if the list must be written anew. */
  private boolean list(Extent extent, List<Node> old, List<Node> wanted) {
    List<String> before = old.stream().map(YamlEdit::identity).toList();
    List<String> after = wanted.stream().map(YamlEdit::identity).toList();
    int index = firstDifference(before, after);
    if (changes(before, after) > MOST_CHANGES) {
      return false;
    } else if (old.size() < wanted.size()) {
      splices.insert(extent, index, null, wanted.get(index));
    } else if (old.size() > wanted.size()) {
      splices.remove(extent, index);
    } else if (index >= 0 && sorted(before).equals(sorted(after))) {
      int other = before.subList(index, before.size()).indexOf(after.get(index));
      splices.swap(extent, index, index + other);
    } else {
      for (int each = 0; each < old.size(); each++) {
        value(extent, extent.parts().get(each), old.get(each), wanted.get(each));
      }
    }
    return true;
  }

  /** Steps and tasks are known by their ids, and anything else by what it says. */
  private static String identity(Node item) {
    String id = Nodes.textOf(item, "id");
    return id.isEmpty() ? YamlWriter.canonical(item) : "#" + id;
  }

  private static List<String> sorted(List<String> names) {
    return names.stream().sorted().toList();
  }

  private static int firstDifference(List<String> one, List<String> other) {
    return Arrays.mismatch(one.toArray(), other.toArray());
  }

  private static long changes(List<String> one, List<String> other) {
    Set<String> shared = new HashSet<>(one);
    shared.retainAll(new HashSet<>(other));
    return Math.max(
        Math.abs(one.size() - other.size()),
        Stream.concat(one.stream(), other.stream()).filter(each -> !shared.contains(each)).count());
  }

  private static Map<String, Node> values(Node.Mapping mapping) {
    Map<String, Node> values = new LinkedHashMap<>();
    mapping.entries().forEach(entry -> values.put(entry.key(), entry.value()));
    return values;
  }
}
