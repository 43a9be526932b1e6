package dev.ladle.pipeline.scan;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.CellParser;
import dev.ladle.data.ColumnType;
import dev.ladle.data.DecimalMark;
import dev.ladle.data.Numbers;
import dev.ladle.data.batch.ColumnVector;
import dev.ladle.data.codec.CellCodec;
import dev.ladle.data.codec.CellKind;
import dev.ladle.pipeline.format.SourceFile;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a file whose last row is labelled as a total and also adds up the rows above, since as
 * data it would double every sum. Only a file with such a label is read again for its sums.
 */
final class Totals implements FileScan.Pass<double[]> {
  /** The row may have notes and other statistics below it, within this many lines. */
  static final int MOST_LINES = 10;

  private static final int LONGEST_LABEL = 60;
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iU).*\\b((sub|grand)?tota(l[est]?|al|les|ux)|sum(me|ma|a)?|(ins)?gesamt\\w*|ergebnis|celkem|yhteensä|összesen|jumlah|razem|toplam|итого|всего)\\b.*"
              + "|.*(合 ?計|総 ?計|小 ?計|累 ?計|[合总小] ?计|總 ?計|[합총] ?계|集計|総額|汇总|匯總).*|(.*[\\W\\d年月期週])?計\\W*");
  private static final Pattern STATISTIC =
      Pattern.compile(
          "(?iU)\\W*(average|avg|mean|median|min(imum)?|max(imum)?|count|durchschnitt|mittelwert|anzahl|moyenne|promedio|平均値?|平均值|最[大小][値值]?|件数|평균)\\W*");
  private static final Pattern UNIT = Pattern.compile("[\\p{Sc}%％円元원\\\\]|\\b[A-Z]{3}\\b");

  /** A number of the last row, read with one mark. */
  private record Figure(int column, DecimalMark mark, BigDecimal value) {}

  private final long line;
  private final int label;
  private final List<Figure> figures;

  /** Each figure's sum, then each one's sum without subtotals, and last the count of rows. */
  private final double[] sums;

  private Totals(long line, int label, List<Figure> figures) {
    this.line = line;
    this.label = label;
    this.figures = figures;
    sums = new double[2 * figures.size() + 1];
  }

  /** {@code ending} holds the last records of the one file that {@code scan} reads. */
  static void refuse(List<Records> ending, FileScan scan) {
    Records last = ending.get(ending.size() - 1);
    long lastLine = last.line(last.size() - 1);
    for (int block = ending.size() - 1; block >= 0; block--) {
      Records records = ending.get(block);
      for (int record = records.size() - 1; record >= 0; record--) {
        Cells row = records.asText(record);
        if (row.count() > 1
            && row.words().stream().anyMatch(Totals::isNumber)
            && row.words().stream().noneMatch(STATISTIC.asMatchPredicate())) {
          check(row, lastLine, scan);
          return;
        } else if (row.line() <= lastLine - MOST_LINES) {
          return;
        }
      }
    }
  }

  /** A sheet saves a sum of money as it shows it, with its sign. */
  private static Numbers.Readings readings(String cell) {
    return Numbers.readings(UNIT.matcher(cell).replaceAll("").strip());
  }

  private static boolean isNumber(String cell) {
    Numbers.Readings readings = readings(cell);
    return readings.withPoint() != null || readings.withComma() != null;
  }

  private static @Nullable BigDecimal value(String cell, DecimalMark mark) {
    Numbers.Readings readings = readings(cell);
    return mark == DecimalMark.POINT ? readings.withPoint() : readings.withComma();
  }

  private static boolean isLabel(String cell) {
    return cell.length() <= LONGEST_LABEL
        && cell.chars().anyMatch(Character::isLetter)
        && LABEL.matcher(Normalizer.normalize(cell, Normalizer.Form.NFKC)).matches();
  }

  private static void check(Cells row, long lastLine, FileScan scan) {
    int label =
        IntStream.range(0, row.filled())
            .filter(column -> isLabel(row.cell(column)))
            .findFirst()
            .orElse(-1);
    List<Figure> figures = new ArrayList<>();
    int first = label == row.filled() - 1 ? 0 : label + 1;
    for (int column = first; label >= 0 && column < row.filled(); column++) {
      for (DecimalMark mark : DecimalMark.values()) {
        BigDecimal value = value(row.cell(column), mark);
        if (value != null && value.signum() != 0) {
          figures.add(new Figure(column, mark, value));
        }
      }
    }
    if (figures.isEmpty()) {
      return;
    }
    Totals totals = new Totals(row.line(), label, figures);
    scan.run(totals);
    if (totals.addUp()) {
      throw new Failure(
          "%s line %d is labelled %s and adds up the rows above, so it is a total and not data; set footer: %d to leave it out, or footer: 0 to keep it"
              .formatted(
                  scan.files().get(0).path(),
                  row.line(),
                  BadValue.shown(row.cell(label).strip()),
                  lastLine - row.line() + 1));
    }
  }

  @Override
  public int width() {
    return Math.max(label, figures.get(figures.size() - 1).column());
  }

  @Override
  public double[] work(SourceFile file, Records records) {
    double[] part = new double[sums.length];
    records.keep(record -> records.line(record) < line);
    boolean[] subtotal = new boolean[records.size()];
    for (int record = 0; record < subtotal.length; record++) {
      String text = records.text(record, label);
      subtotal[record] = text != null && isLabel(text);
    }
    for (int at = 0; at < figures.size(); at++) {
      ColumnVector numbers = numbers(records, figures.get(at));
      for (int record = 0; record < subtotal.length; record++) {
        part[at] += numbers.getDouble(record);
        part[figures.size() + at] += subtotal[record] ? 0 : numbers.getDouble(record);
      }
    }
    part[part.length - 1] = records.size();
    return part;
  }

  /** What is no number counts as 0, as in a spreadsheet. */
  private static ColumnVector numbers(Records records, Figure figure) {
    CellCodec written =
        new CellCodec(new CellParser(ColumnType.DOUBLE, null, figure.mark(), null, null));
    CellCodec real = new CellCodec(CellParser.of(ColumnType.DOUBLE));
    ColumnVector numbers = new ColumnVector(ColumnType.DOUBLE, records.size());
    for (int record = 0; record < records.size(); record++) {
      int cell = records.cell(record, figure.column());
      try {
        if (cell >= 0) {
          (records.kind(cell) == CellKind.VALUE ? real : written)
              .read(records.bytes(), records.start(cell), records.end(cell), numbers);
        } else {
          numbers.addNull();
        }
      } catch (BadValue words) {
        BigDecimal value =
            value(String.valueOf(records.text(record, figure.column())), figure.mark());
        numbers.add(value == null ? null : value.doubleValue());
      }
    }
    return numbers;
  }

  @Override
  public void accept(SourceFile file, double[] part) {
    for (int at = 0; at < sums.length; at++) {
      sums[at] += part[at];
    }
  }

  /** Below a lone row, any repeated value would be its sum, so there every column must match. */
  private boolean addUp() {
    long matching =
        IntStream.range(0, figures.size())
            .filter(at -> isSum(at, sums[at]) || isSum(at, sums[figures.size() + at]))
            .map(at -> figures.get(at).column())
            .distinct()
            .count();
    return sums[sums.length - 1] > 1
        ? matching > 0
        : matching == figures.stream().map(Figure::column).distinct().count();
  }

  /** A sheet adds up values that it then shows, and saves, rounded. */
  private boolean isSum(int figure, double sum) {
    BigDecimal total = figures.get(figure).value();
    double size = Math.abs(total.doubleValue());
    double rounding =
        Math.min(size / 1000, Math.sqrt(sums[sums.length - 1]) * total.ulp().doubleValue());
    return Math.abs(total.doubleValue() - sum) <= size * 1e-9 + (total.scale() > 0 ? rounding : 0);
  }
}
