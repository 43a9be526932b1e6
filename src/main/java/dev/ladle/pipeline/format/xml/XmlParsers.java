package dev.ladle.pipeline.format.xml;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import javax.xml.stream.XMLInputFactory;
import org.codehaus.stax2.XMLInputFactory2;

/** The streaming parser for XML that holds rows. It reads no DTD and no entity. */
public final class XmlParsers {
  public static final XMLInputFactory FACTORY = new InputFactoryImpl();

  static {
    FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    FACTORY.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Otherwise a fault in a text is thrown unchecked, by whatever first asks for that text.
    FACTORY.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
  }

  private XmlParsers() {}
}
