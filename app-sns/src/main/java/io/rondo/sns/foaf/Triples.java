package io.rondo.sns.foaf;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.RDFParser;
import org.eclipse.rdf4j.rio.helpers.AbstractRDFHandler;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.helpers.XMLParserSettings;
import org.eclipse.rdf4j.rio.rdfxml.RDFXMLParser;
import org.eclipse.rdf4j.rio.turtle.TurtleParser;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;

/** Parses RDF within limits, and forgives what people commonly get wrong in it. */
final class Triples extends AbstractRDFHandler {
  /** Stands for the file's own address, which is not known. */
  static final String THIS_FILE = "this-file://here/foaf";

  private static final int MAX_DEPTH = 100;
  private static final int MAX_STATEMENTS = 500_000;

  /** Prefixes and entities let a small file spell out far more than it holds. */
  private static final int MAX_EXPANDED_CHARS = 64 << 20;

  /** Turtle may start with a bracket too, but of an IRI, which has no space in it. */
  private static final Pattern XML = Pattern.compile("<([?!]|[\\w:.-]+\\s)");

  private static final Pattern HTML = Pattern.compile("(?i)<(!doctype\\s+)?html[\\s>]");

  private final List<Statement> statements = new ArrayList<>();
  private long expandedChars;

  private Triples() {}

  static List<Statement> parse(String text) {
    // Generated files often have blank lines before the XML declaration, where XML allows none.
    String trimmed = text.stripLeading();
    if (HTML.matcher(trimmed).lookingAt()) {
      throw new FoafException("this is a web page; save the FOAF file that it links to");
    }
    boolean xml = XML.matcher(trimmed).lookingAt();
    Triples triples = new Triples();
    RDFParser parser = xml ? xmlParser() : new ShallowTurtleParser();
    parser.set(BasicParserSettings.VERIFY_URI_SYNTAX, false);
    parser.set(BasicParserSettings.VERIFY_LANGUAGE_TAGS, false);
    parser.set(BasicParserSettings.PROCESS_ENCODED_RDF_STAR, false);
    parser.setRDFHandler(triples);
    try {
      parser.parse(new StringReader(trimmed), THIS_FILE);
      return triples.statements;
    } catch (FoafException e) {
      throw e;
    } catch (RDFParseException e) {
      long skipped = CharMatcher.is('\n').countIn(text.substring(0, text.indexOf(trimmed)));
      String where = e.getLineNumber() > 0 ? " at line " + (skipped + e.getLineNumber()) : "";
      throw malformed(xml, where, e);
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw malformed(xml, "", e);
    }
  }

  private static FoafException malformed(boolean xml, String where, Exception cause) {
    String reason = String.valueOf(cause.getMessage()).replaceFirst(" \\[line [^\\[]*]$", "");
    return new FoafException(
        "cannot read the file as %s%s: %.200s".formatted(xml ? "RDF/XML" : "Turtle", where, reason),
        cause);
  }

  @Override
  public void handleStatement(Statement statement) {
    expandedChars +=
        statement.getSubject().stringValue().length()
            + statement.getPredicate().stringValue().length()
            + statement.getObject().stringValue().length();
    if (statements.size() == MAX_STATEMENTS || expandedChars > MAX_EXPANDED_CHARS) {
      throw new FoafException(
          "the file is over the limit of 500,000 statements, or of 64 Mi characters in them");
    }
    statements.add(statement);
  }

  /** Entities declared in the file are allowed, since ontology editors write namespaces so. */
  private static RDFParser xmlParser() {
    RDFParser parser = new RDFXMLParser();
    parser.set(XMLParserSettings.CUSTOM_XML_READER, xmlReader());
    parser.set(XMLParserSettings.DISALLOW_DOCTYPE_DECL, false);
    parser.set(XMLParserSettings.LOAD_EXTERNAL_DTD, false);
    parser.set(XMLParserSettings.EXTERNAL_PARAMETER_ENTITIES, false);
    // Left on so that the reader, which may open nothing, fails rather than drop a part of a name.
    parser.set(XMLParserSettings.EXTERNAL_GENERAL_ENTITIES, true);
    parser.set(XMLParserSettings.FAIL_ON_DUPLICATE_RDF_ID, false);
    parser.set(XMLParserSettings.FAIL_ON_INVALID_NCNAME, false);
    parser.set(XMLParserSettings.FAIL_ON_NON_STANDARD_ATTRIBUTES, false);
    return parser;
  }

  private static XMLReader xmlReader() {
    try {
      XMLReader reader = SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
      reader.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
      reader.setEntityResolver(
          (publicId, systemId) -> {
            throw new FoafException("the file uses an external entity, and none is ever opened");
          });
      // Each level of RDF takes two of XML: the node and the property.
      reader.setProperty("jdk.xml.maxElementDepth", Integer.toString(2 * MAX_DEPTH));
      reader.setProperty("jdk.xml.entityExpansionLimit", Integer.toString(MAX_STATEMENTS));
      reader.setProperty("jdk.xml.totalEntitySizeLimit", Integer.toString(FoafProfile.MAX_BYTES));
      return reader;
    } catch (ParserConfigurationException | SAXException e) {
      throw new IllegalStateException("the JDK's XML parser refuses its own settings", e);
    }
  }

  /** Rio's parser recurses for each of the four ways to nest, with no limit of its own. */
  private static final class ShallowTurtleParser extends TurtleParser {
    private int depth;

    @Override
    protected Resource parseImplicitBlank() throws IOException {
      descend();
      return ascend(super.parseImplicitBlank());
    }

    @Override
    protected Resource parseCollection() throws IOException {
      descend();
      return ascend(super.parseCollection());
    }

    @Override
    protected Value parseValue() throws IOException {
      descend();
      return ascend(super.parseValue());
    }

    @Override
    protected void parseAnnotation() throws IOException {
      descend();
      super.parseAnnotation();
      depth--;
    }

    private void descend() {
      if (++depth > MAX_DEPTH) {
        reportFatalError("nesting is over the limit of " + MAX_DEPTH);
      }
    }

    private <T> T ascend(T parsed) {
      depth--;
      return parsed;
    }
  }
}
