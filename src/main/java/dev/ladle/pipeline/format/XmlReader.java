package dev.ladle.pipeline.format;

import dev.ladle.core.Failure;
import dev.ladle.core.Json;
import dev.ladle.core.Spelling;
import dev.ladle.data.Encoding;
import dev.ladle.pipeline.scan.CellReader;
import dev.ladle.pipeline.scan.Cells;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Streams the row elements of an XML file. Attributes and child elements are columns, deeper ones
 * named parent_child, and a child that repeats gives a JSON array. No entity or DTD is ever read.
 */
public final class XmlReader implements CellReader.OneByOne {
  private static final int MOST_DEPTH = 100;

  private final String file;
  private final @Nullable String rows;
  private final Encoding encoding;
  private final Reader text;
  private final XMLStreamReader xml;
  private final List<String> names = new ArrayList<>();
  private final Deque<String> open = new ArrayDeque<>();
  private final Set<String> passed = new LinkedHashSet<>();
  private boolean found;

  /**
   * @param rows the rows' element, or a path that ends in it; null for the root's children
   */
  public XmlReader(SourceFile file, @Nullable String rows) throws IOException {
    this.file = file.path();
    this.rows = rows;
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Given bytes, the parser would put U+FFFD for those that it cannot read.
    try (InputStream bytes = file.bytes()) {
      encoding =
          Encoding.parse(XmlStreamReader.builder().setInputStream(bytes).get().getEncoding());
    }
    try {
      text = file.text(encoding);
    } catch (CharacterCodingException other) {
      throw misnamed(other);
    }
    try {
      xml = factory.createXMLStreamReader(text);
    } catch (XMLStreamException wrong) {
      text.close();
      throw malformed(wrong);
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable List<String> header() {
    return null;
  }

  @Override
  public @Nullable Cells next() {
    try {
      while (xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.END_ELEMENT) {
          open.pop();
        } else if (event == XMLStreamConstants.START_ELEMENT) {
          String path = (open.isEmpty() ? "" : open.peek()) + "/" + xml.getLocalName();
          if (rows == null
              ? open.size() == 1
              : rows.matches("/[^/].*")
                  ? path.equals(rows)
                  : path.endsWith("/" + rows.replaceFirst("^//", ""))) {
            found = true;
            return row();
          }
          requireDepth(open.size());
          open.push(path);
          if (passed.size() < 100) {
            passed.add(path);
          }
        }
      }
    } catch (XMLStreamException wrong) {
      throw malformed(wrong);
    }
    // A document with no children at all is an empty list, and not a wrong path.
    if (!found
        && rows != null
        && passed.size() > 1
        && !passed.contains(rows.replaceFirst("/[^/]*$", ""))) {
      throw new Failure(file + " has no element " + rows + Spelling.hint(rows, passed));
    }
    return null;
  }

  private Cells row() throws XMLStreamException {
    long line = xml.getLocation().getLineNumber();
    Map<String, List<@Nullable String>> cells = new LinkedHashMap<>();
    element("", cells, 0);
    cells.keySet().stream().filter(name -> !names.contains(name)).forEach(names::add);
    @Nullable String[] values = new String[names.size()];
    for (int index = 0; index < values.length; index++) {
      List<@Nullable String> texts = cells.get(names.get(index));
      values[index] = texts == null ? null : texts.size() == 1 ? texts.get(0) : Json.write(texts);
    }
    return new Cells(values, null, line, null);
  }

  /** Reads the element at hand up to its end. */
  private void element(String name, Map<String, List<@Nullable String>> cells, int depth)
      throws XMLStreamException {
    requireDepth(depth);
    String prefix = name.isEmpty() ? "" : name + "_";
    String own = name.isEmpty() ? xml.getLocalName() : name;
    boolean nil = false;
    boolean leaf = true;
    for (int index = 0; index < xml.getAttributeCount(); index++) {
      if (javax.xml.XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(
          xml.getAttributeNamespace(index))) {
        nil |=
            xml.getAttributeLocalName(index).equals("nil")
                && xml.getAttributeValue(index).equals("true");
      } else {
        leaf = false;
        cells
            .computeIfAbsent(prefix + xml.getAttributeLocalName(index), unused -> new ArrayList<>())
            .add(xml.getAttributeValue(index));
      }
    }
    StringBuilder text = new StringBuilder();
    for (int event = xml.next(); event != XMLStreamConstants.END_ELEMENT; event = xml.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        leaf = false;
        element(prefix + xml.getLocalName(), cells, depth + 1);
      } else if (event != XMLStreamConstants.COMMENT
          && xml.hasText()
          && text.append(xml.getText()).length() > Cells.MOST_CHARACTERS) {
        throw new Failure(
            file
                + " line "
                + xml.getLocation().getLineNumber()
                + ": a value is longer than the limit of 10,000,000 characters");
      }
    }
    if ((leaf && depth > 0) || !text.toString().isBlank()) {
      cells.computeIfAbsent(own, unused -> new ArrayList<>()).add(nil ? null : text.toString());
    }
  }

  private void requireDepth(int depth) {
    if (depth > MOST_DEPTH) {
      throw new Failure(
          file
              + " line "
              + xml.getLocation().getLineNumber()
              + ": elements nest deeper than the limit of "
              + MOST_DEPTH);
    }
  }

  private Failure misnamed(CharacterCodingException cause) {
    return new Failure(
        "%s is not %s text; name its encoding in its first line, as in <?xml version=\"1.0\" encoding=\"Shift_JIS\"?>"
            .formatted(file, encoding),
        cause);
  }

  private Failure malformed(XMLStreamException wrong) {
    if (wrong.getNestedException() instanceof CharacterCodingException cause) {
      return misnamed(cause);
    }
    String line = wrong.getLocation() == null ? "" : " line " + wrong.getLocation().getLineNumber();
    String reason = String.valueOf(wrong.getMessage()).replaceFirst("(?s).*Message: ", "");
    return new Failure(file + line + " is not valid XML: " + reason, wrong);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
