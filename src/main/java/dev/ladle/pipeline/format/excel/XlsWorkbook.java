package dev.ladle.pipeline.format.excel;

import dev.ladle.pipeline.format.excel.Cell.Kind;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FilePassRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.MergeCellsRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.RecordInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/** A workbook of Excel 97 to 2003, read record by record. */
final class XlsWorkbook implements Workbook {
  private static final String STREAM = "Workbook";
  private static final int MOST_COLUMNS = 256;

  private final Path file;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<NumberFormat> styles;
  private final NumberFormat general;
  private String[] texts = {};

  XlsWorkbook(Path file) throws IOException {
    this.file = file;
    Map<Integer, String> written = new HashMap<>();
    List<Integer> ids = new ArrayList<>();
    boolean from1904 = false;
    try (Section globals = new Section(0)) {
      for (Record record; (record = globals.next()) != null; ) {
        if (record instanceof BoundSheetRecord sheet) {
          boolean visible = !sheet.isHidden() && !sheet.isVeryHidden();
          sheets.add(new Sheet(sheet.getSheetname(), visible, "" + sheet.getPositionOfBof()));
        } else if (record instanceof FormatRecord format) {
          written.put(format.getIndexCode(), format.getFormatString());
        } else if (record instanceof ExtendedFormatRecord style) {
          ids.add((int) style.getFormatIndex());
        } else if (record instanceof DateWindow1904Record window) {
          from1904 = window.getWindowing() == 1;
        } else if (record instanceof SSTRecord table) {
          List<String> all = new ArrayList<>();
          for (int at = 0; at < table.getNumUniqueStrings(); at++) {
            all.add(table.getString(at).getString());
          }
          texts = all.toArray(String[]::new);
        }
      }
    } catch (IndexOutOfBoundsException broken) {
      throw Workbook.damaged(broken);
    }
    boolean late = from1904;
    styles = ids.stream().map(id -> new NumberFormat(id, written.get(id), late)).toList();
    general = new NumberFormat(0, null, late);
  }

  @Override
  public List<Sheet> sheets() {
    return sheets;
  }

  @Override
  public List<Merge> merges(Sheet sheet) throws IOException {
    List<Merge> merges = new ArrayList<>();
    try (Section section = new Section(Integer.parseInt(sheet.place()))) {
      for (Record record; (record = section.next()) != null; ) {
        for (int at = 0; record instanceof MergeCellsRecord all && at < all.getNumAreas(); at++) {
          CellRangeAddress area = all.getAreaAt(at);
          if (area.getLastRow() > area.getFirstRow()) {
            merges.add(
                new Merge(area.getFirstColumn(), area.getFirstRow() + 1, area.getLastRow() + 1));
          }
        }
      }
    }
    return merges;
  }

  /** Excel saves cells row by row, but other programs in the order in which they were set. */
  private boolean isInOrder(Sheet sheet) throws IOException {
    try (Section section = new Section(Integer.parseInt(sheet.place()))) {
      int last = 0;
      for (Record record; (record = section.next()) != null; ) {
        if (record instanceof CellValueRecordInterface cell) {
          if (cell.getRow() < last) {
            return false;
          }
          last = cell.getRow();
        }
      }
      return true;
    }
  }

  @Override
  public Rows rows(Sheet sheet) throws IOException {
    boolean inOrder = isInOrder(sheet);
    Section section = new Section(Integer.parseInt(sheet.place()));
    TreeMap<Integer, TreeMap<Integer, Cell>> held = new TreeMap<>();
    return new Rows() {
      @Override
      public @Nullable Row next() throws IOException {
        for (Record record; (held.size() < 2 || !inOrder) && (record = section.next()) != null; ) {
          if (record instanceof CellValueRecordInterface place) {
            Cell cell = cell(place, section);
            if (cell != null) {
              held.computeIfAbsent(place.getRow(), row -> new TreeMap<>()).put(cell.column(), cell);
            }
          }
        }
        Map.Entry<Integer, TreeMap<Integer, Cell>> first = held.pollFirstEntry();
        return first == null
            ? null
            : new Row(first.getKey() + 1, new ArrayList<>(first.getValue().values()));
      }

      @Override
      public void close() throws IOException {
        section.close();
      }
    };
  }

  private record Saved(Kind kind, String text) {}

  private @Nullable Cell cell(CellValueRecordInterface record, Section section) throws IOException {
    Saved saved = null;
    if (record.getColumn() < 0 || record.getColumn() >= MOST_COLUMNS) {
      throw Workbook.damaged(null);
    } else if (record instanceof NumberRecord number) {
      saved = number(number.getValue());
    } else if (record instanceof LabelSSTRecord label) {
      if (label.getSSTIndex() < 0 || label.getSSTIndex() >= texts.length) {
        throw Workbook.damaged(null);
      }
      saved = new Saved(Kind.TEXT, texts[label.getSSTIndex()]);
    } else if (record instanceof LabelRecord label) {
      saved = new Saved(Kind.TEXT, label.getValue());
    } else if (record instanceof BoolErrRecord flag) {
      saved = flag.isError() ? error(flag.getErrorValue()) : truth(flag.getBooleanValue());
    } else if (record instanceof FormulaRecord formula) {
      saved = result(formula, section);
    }
    int style = record.getXFIndex();
    return saved == null
        ? null
        : new Cell(
            record.getColumn(),
            saved.kind(),
            saved.text(),
            style >= 0 && style < styles.size() ? styles.get(style) : general,
            record instanceof FormulaRecord);
  }

  private static @Nullable Saved result(FormulaRecord formula, Section section) throws IOException {
    // A formula's text follows it, perhaps after the formula that it shares with others.
    for (Record next; formula.hasCachedResultString() && (next = section.next()) != null; ) {
      if (next instanceof StringRecord text) {
        return text.getString().isEmpty() ? null : new Saved(Kind.TEXT, text.getString());
      } else if (next instanceof CellValueRecordInterface) {
        throw Workbook.damaged(null);
      }
    }
    try {
      return switch (formula.getCachedResultTypeEnum()) {
        case NUMERIC -> number(formula.getValue());
        case BOOLEAN -> truth(formula.getCachedBooleanValue());
        case ERROR -> error(formula.getCachedErrorValue());
        default -> null;
      };
    } catch (IllegalStateException broken) {
      throw Workbook.damaged(broken);
    }
  }

  private static Saved number(double value) {
    return new Saved(
        Kind.NUMBER, value == (int) value ? String.valueOf((int) value) : Double.toString(value));
  }

  private static Saved truth(boolean value) {
    return new Saved(Kind.TRUTH, String.valueOf(value));
  }

  private static Saved error(int code) {
    return new Saved(
        Kind.ERROR, FormulaError.isValidCode(code) ? FormulaError.forInt(code).getString() : "#?");
  }

  /** The records of the workbook's start or of one sheet, less those of charts inside it. */
  private final class Section implements Closeable {
    private final POIFSFileSystem container;
    private final RecordFactoryInputStream records;
    private int depth;
    private boolean ended;

    Section(int position) throws IOException {
      try {
        container = new POIFSFileSystem(file.toFile(), true);
      } catch (IOException | RuntimeException broken) {
        throw Workbook.damaged(broken);
      }
      try {
        records = open(container.getRoot(), position);
      } catch (IOException | RuntimeException unreadable) {
        container.close();
        throw unreadable instanceof IOException worded && !(worded instanceof java.io.EOFException)
            ? worded
            : unreadable instanceof EncryptedDocumentException
                ? locked()
                : Workbook.damaged(unreadable);
      }
    }

    private static IOException locked() {
      return new IOException("it has a password; save it without one");
    }

    private RecordFactoryInputStream open(DirectoryNode root, int position) throws IOException {
      if (root.hasEntryCaseInsensitive("EncryptedPackage")) {
        throw locked();
      } else if (!root.hasEntryCaseInsensitive(STREAM)) {
        throw new IOException(
            "it is from before Excel 97, or is no workbook; open it and save it as .xlsx");
      }
      InputStream in = root.createDocumentInputStream(root.getEntryCaseInsensitive(STREAM));
      if (!isScrambled(root)) {
        in.skipNBytes(position);
        return new RecordFactoryInputStream(in, false);
      }
      // A protected workbook opens with no password, but only from its start.
      RecordFactoryInputStream all = new RecordFactoryInputStream(in, false);
      long before =
          position == 0
              ? 0
              : 1
                  + sheets.stream()
                      .filter(each -> Integer.parseInt(each.place()) < position)
                      .count();
      for (int open = 0; before > 0; ) {
        Record record = java.util.Objects.requireNonNull(all.nextRecord());
        open += record instanceof BOFRecord ? 1 : record instanceof EOFRecord ? -1 : 0;
        before -= record instanceof EOFRecord && open == 0 ? 1 : 0;
      }
      return all;
    }

    private static boolean isScrambled(DirectoryNode root) throws IOException {
      RecordInputStream start =
          new RecordInputStream(
              root.createDocumentInputStream(root.getEntryCaseInsensitive(STREAM)));
      for (int count = 0; count < 3 && start.hasNextRecord(); count++) {
        start.nextRecord();
        if (start.getSid() == FilePassRecord.sid) {
          return true;
        }
        start.readRemainder();
      }
      return false;
    }

    @Nullable Record next() throws IOException {
      while (!ended) {
        Record record;
        try {
          record = records.nextRecord();
        } catch (RuntimeException broken) {
          throw Workbook.damaged(broken);
        }
        if (record == null) {
          throw Workbook.damaged(null);
        } else if (record instanceof BOFRecord) {
          depth++;
        } else if (record instanceof EOFRecord) {
          ended = --depth <= 0;
        } else if (depth == 1) {
          return record;
        }
      }
      return null;
    }

    @Override
    public void close() throws IOException {
      container.close();
    }
  }
}
