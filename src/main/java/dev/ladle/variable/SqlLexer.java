package dev.ladle.variable;

import dev.ladle.variable.SqlSyntax.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts SQL into code, quoted text and comments. */
public final class SqlLexer {
  /** What a piece of SQL is. */
  public enum Part {
    CODE,
    /** A string or a name, with its quotes. */
    QUOTED,
    DOLLAR_QUOTED,
    COMMENT
  }

  /**
   * The characters from {@code start} up to {@code end}; {@code backslashes} says whether those
   * escape in it.
   */
  public record Piece(Part part, int start, int end, boolean backslashes) {}

  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*)?\\$");

  private final String sql;
  private final SqlSyntax syntax;

  private SqlLexer(String sql, SqlSyntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
  }

  public static List<Piece> pieces(String sql, SqlSyntax syntax) {
    SqlLexer lexer = new SqlLexer(sql, syntax);
    List<Piece> pieces = new ArrayList<>();
    int code = 0;
    int at = 0;
    while (at < sql.length()) {
      Piece piece = lexer.pieceAt(at);
      if (piece == null) {
        at++;
        continue;
      }
      if (code < at) {
        pieces.add(new Piece(Part.CODE, code, at, false));
      }
      pieces.add(piece);
      at = piece.end();
      code = at;
    }
    if (code < at) {
      pieces.add(new Piece(Part.CODE, code, at, false));
    }
    return pieces;
  }

  /**
   * The SQL with all but its code blanked, character for character: quoted text by "?", comments by
   * spaces.
   */
  public static String codeOnly(String sql, SqlSyntax syntax) {
    StringBuilder code = new StringBuilder();
    for (Piece piece : pieces(sql, syntax)) {
      if (piece.part() == Part.CODE) {
        code.append(sql, piece.start(), piece.end());
      } else {
        code.append((piece.part() == Part.COMMENT ? " " : "?").repeat(piece.end() - piece.start()));
      }
    }
    return code.toString();
  }

  static boolean isNamePart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }

  private @Nullable Piece pieceAt(int at) {
    char c = sql.charAt(at);
    boolean postgresql = syntax.has(Trait.POSTGRESQL_STRINGS);
    if (c == '\'' || (c == '"' && syntax.has(Trait.DOUBLE_QUOTED_STRINGS))) {
      boolean prefixed =
          postgresql
              && at > 0
              && Character.toLowerCase(sql.charAt(at - 1)) == 'e'
              && !followsName(at - 1);
      return quoted(at, c, prefixed || syntax.has(Trait.BACKSLASHES));
    } else if (c == '"' || (c == '`' && syntax.has(Trait.BACKTICK_NAMES))) {
      return quoted(at, c, syntax.has(Trait.NO_DOUBLING));
    } else if (c == '[' && syntax.has(Trait.BRACKET_NAMES)) {
      return quoted(at, ']', false);
    } else if ((c == '#' && syntax.has(Trait.HASH_COMMENTS)) || startsDashes(at)) {
      int end = at;
      while (end < sql.length()
          && sql.charAt(end) != '\n'
          && !(postgresql && sql.charAt(end) == '\r')) {
        end++;
      }
      return new Piece(Part.COMMENT, at, end, false);
    } else if (sql.startsWith("/*", at)) {
      return blockComment(at, postgresql);
    } else if (c == '$' && postgresql && !followsName(at)) {
      Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
      if (tag.lookingAt()) {
        int close = sql.indexOf(tag.group(), tag.end());
        return new Piece(
            Part.DOLLAR_QUOTED, at, close < 0 ? sql.length() : close + tag.group().length(), false);
      }
    }
    return null;
  }

  private boolean followsName(int at) {
    return at > 0 && isNamePart(sql.charAt(at - 1));
  }

  private boolean startsDashes(int at) {
    return sql.startsWith("--", at)
        && (!syntax.has(Trait.SPACED_DASHES)
            || at + 2 == sql.length()
            || Character.isWhitespace(sql.charAt(at + 2)));
  }

  private Piece quoted(int start, char quote, boolean backslashes) {
    String triple = String.valueOf(quote).repeat(3);
    boolean doubling = !syntax.has(Trait.NO_DOUBLING);
    String closer = !doubling && sql.startsWith(triple, start) ? triple : String.valueOf(quote);
    int at = start + closer.length();
    while (at < sql.length()) {
      if ((backslashes && sql.charAt(at) == '\\')
          || (doubling && sql.startsWith(closer + closer, at))) {
        at += 2;
      } else if (sql.startsWith(closer, at)) {
        return new Piece(Part.QUOTED, start, at + closer.length(), backslashes);
      } else {
        at++;
      }
    }
    return new Piece(Part.QUOTED, start, sql.length(), backslashes);
  }

  private Piece blockComment(int start, boolean nests) {
    int depth = 1;
    int at = start + 2;
    while (at < sql.length() && depth > 0) {
      int change = sql.startsWith("*/", at) ? -1 : nests && sql.startsWith("/*", at) ? 1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    }
    return new Piece(Part.COMMENT, start, at, false);
  }
}
