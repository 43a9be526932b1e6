package dev.ladle.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Rows as bytes in a spill file, which lives no longer than its attempt. */
record RowCodec(Columns columns) {
  void write(Row row, DataOutputStream out) throws IOException {
    out.writeLong(row.origin());
    for (int index = 0; index < columns.size(); index++) {
      Object cell = row.get(index);
      out.writeBoolean(cell != null);
      if (cell == null) {
        continue;
      }
      switch (columns.get(index).type().family()) {
        case TEXT, JSON -> write(((String) cell).getBytes(UTF_8), out);
        case INTEGER -> out.writeLong((Long) cell);
        case DECIMAL ->
            write(
                ((BigDecimal) cell)
                    .setScale(columns.get(index).type().scale())
                    .unscaledValue()
                    .toByteArray(),
                out);
        case DOUBLE -> out.writeDouble((Double) cell);
        case BOOLEAN -> out.writeBoolean((Boolean) cell);
        case DATE -> out.writeLong(((LocalDate) cell).toEpochDay());
        case TIME -> out.writeLong(((LocalTime) cell).toNanoOfDay());
        case TIMESTAMP -> write(((LocalDateTime) cell).toInstant(ZoneOffset.UTC), out);
        case TIMESTAMPTZ -> write((Instant) cell, out);
        case BINARY -> write((byte[]) cell, out);
      }
    }
  }

  private static void write(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static void write(Instant instant, DataOutputStream out) throws IOException {
    out.writeLong(instant.getEpochSecond());
    out.writeInt(instant.getNano());
  }

  Row read(DataInputStream in) throws IOException {
    long origin = in.readLong();
    @Nullable Object[] cells = new Object[columns.size()];
    for (int index = 0; index < cells.length; index++) {
      cells[index] = in.readBoolean() ? read(columns.get(index).type(), in) : null;
    }
    return new Row(cells, origin);
  }

  private static Object read(ColumnType type, DataInputStream in) throws IOException {
    return switch (type.family()) {
      case TEXT, JSON -> new String(in.readNBytes(in.readInt()), UTF_8);
      case INTEGER -> in.readLong();
      case DECIMAL -> new BigDecimal(new BigInteger(in.readNBytes(in.readInt())), type.scale());
      case DOUBLE -> in.readDouble();
      case BOOLEAN -> in.readBoolean();
      case DATE -> LocalDate.ofEpochDay(in.readLong());
      case TIME -> LocalTime.ofNanoOfDay(in.readLong());
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(in.readLong(), in.readInt(), ZoneOffset.UTC);
      case TIMESTAMPTZ -> Instant.ofEpochSecond(in.readLong(), in.readInt());
      case BINARY -> in.readNBytes(in.readInt());
    };
  }
}
