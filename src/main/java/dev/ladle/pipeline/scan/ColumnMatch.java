package dev.ladle.pipeline.scan;

import dev.ladle.core.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Which column each name in some files belongs to. "Order ID" is order_id, unless one file has
 * both: then only the closer likeness counts, so that b and B never take each other's values.
 */
public final class ColumnMatch {
  /** A name, and which of a header's several equal ones it is, from 0. */
  record Name(String text, int copy) {}

  private final Set<String> looseTwins = new HashSet<>();
  private final Set<String> caseTwins = new HashSet<>();
  private final Map<Name, Integer> byKey = new LinkedHashMap<>();
  private final Map<Name, Integer> byName = new HashMap<>();
  private final List<String> columns = new ArrayList<>();

  /**
   * @param files each file's names
   * @param declared the names that columns take where they match; those that match none come last
   */
  ColumnMatch(Collection<List<String>> files, Collection<String> declared) {
    for (List<String> names : files) {
      findTwins(names, Header::loose, looseTwins);
      findTwins(names, ColumnMatch::lower, caseTwins);
    }
    findTwins(declared, Header::loose, looseTwins);
    List<Name> firsts = new ArrayList<>();
    for (List<String> names : files) {
      for (Name name : numbered(names)) {
        int place =
            byKey.computeIfAbsent(new Name(key(name.text()), name.copy()), unused -> firsts.size());
        byName.put(name, place);
        if (place == firsts.size()) {
          firsts.add(name);
        }
      }
      requireFew(firsts.size());
    }
    name(firsts, declared);
  }

  public static void requireFew(int columns) {
    if (columns > Header.MOST_COLUMNS) {
      throw new Failure("there are more than the limit of 10,000 columns");
    }
  }

  /** For each of a file's names, the place of the declared one that it would take, or -1. */
  public static int[] among(List<String> names, List<String> declared) {
    ColumnMatch match = new ColumnMatch(List.of(names), declared);
    return IntStream.of(match.places(names))
        .map(place -> declared.indexOf(match.columns.get(place)))
        .toArray();
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static void findTwins(
      Collection<String> names, UnaryOperator<String> likeness, Set<String> twins) {
    Map<String, String> seen = new HashMap<>();
    for (String name : names) {
      String like = likeness.apply(name);
      if (!seen.computeIfAbsent(like, unused -> name).equals(name)) {
        twins.add(like);
      }
    }
  }

  private String key(String name) {
    String loose = Header.loose(name);
    return !looseTwins.contains(loose)
        ? "loose " + loose
        : caseTwins.contains(lower(name)) ? "exact " + name : "lower " + lower(name);
  }

  static List<Name> numbered(List<String> names) {
    Map<String, Integer> copies = new HashMap<>();
    return names.stream()
        .map(name -> new Name(name, copies.merge(name, 1, Integer::sum) - 1))
        .toList();
  }

  /** Declared names are given out first, then the files' own, and then those with a number. */
  private void name(List<Name> firsts, Collection<String> declared) {
    String[] names = new String[firsts.size()];
    Set<String> taken = new HashSet<>();
    Map<String, String> unmatched = new LinkedHashMap<>();
    for (String name : declared) {
      Integer place = byKey.get(new Name(key(name), 0));
      if (place == null) {
        unmatched.put(lower(name), name);
      } else {
        names[place] = name;
        taken.add(lower(name));
      }
    }
    for (int place = 0; place < names.length; place++) {
      String own =
          firsts.get(place).text().isEmpty() ? "column" + (place + 1) : firsts.get(place).text();
      if (names[place] == null && !unmatched.containsKey(lower(own)) && taken.add(lower(own))) {
        names[place] = own;
      }
    }
    for (int place = 0; place < names.length; place++) {
      for (int copy = 2; names[place] == null; copy++) {
        String numbered = firsts.get(place).text() + "_" + copy;
        if (taken.add(lower(numbered))) {
          names[place] = unmatched.getOrDefault(lower(numbered), numbered);
          unmatched.remove(lower(numbered));
        }
      }
    }
    columns.addAll(List.of(names));
    columns.addAll(unmatched.values());
  }

  List<String> columns() {
    return columns;
  }

  /** How many of the columns some file has. They come first. */
  int found() {
    return byKey.size();
  }

  int place(Name name) {
    Integer place = byName.get(name);
    if (place == null) {
      throw new Failure("the file changed while it was being read");
    }
    return place;
  }

  /** The column of each of a file's names. */
  int[] places(List<String> names) {
    return numbered(names).stream().mapToInt(this::place).toArray();
  }
}
