package io.rondo.sns.foaf;

import java.io.StringWriter;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.eclipse.rdf4j.common.net.ParsedIRI;
import org.eclipse.rdf4j.common.xml.XMLUtil;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.impl.SimpleValueFactory;
import org.eclipse.rdf4j.model.util.Values;
import org.eclipse.rdf4j.model.vocabulary.FOAF;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;
import org.eclipse.rdf4j.rio.RDFWriter;
import org.eclipse.rdf4j.rio.helpers.BasicWriterSettings;
import org.eclipse.rdf4j.rio.rdfxml.RDFXMLWriter;
import org.eclipse.rdf4j.rio.turtle.TurtleWriter;

/** Writes a profile. The same profile always gives the same text. */
final class FoafWriter {
  private static final ParsedIRI FILE = ParsedIRI.create(Triples.THIS_FILE);

  private final RDFWriter out;

  private FoafWriter(RDFWriter out) {
    this.out = out;
  }

  static String rdfXml(FoafProfile profile) {
    StringWriter text = new StringWriter();
    new FoafWriter(new RDFXMLWriter(text, FILE)).write(profile);
    return text + "\n";
  }

  static String turtle(FoafProfile profile) {
    StringWriter text = new StringWriter();
    new FoafWriter(new TurtleWriter(text, FILE)).write(profile);
    return text.toString();
  }

  private void write(FoafProfile profile) {
    out.set(BasicWriterSettings.BASE_DIRECTIVE, false);
    out.startRDF();
    out.handleNamespace(FOAF.PREFIX, FOAF.NAMESPACE);
    out.handleNamespace(RDFS.PREFIX, RDFS.NAMESPACE);
    out.handleNamespace("bio", People.ONE_LINE_BIO.getNamespace());

    IRI file = Values.iri(Triples.THIS_FILE);
    Resource me = nodeOf(profile.person(), "me");
    state(file, RDF.TYPE, FOAF.PERSONAL_PROFILE_DOCUMENT);
    state(file, FOAF.MAKER, me);
    state(file, FOAF.PRIMARY_TOPIC, me);
    describe(me, profile.person());

    Map<Resource, FoafPerson> friends = new LinkedHashMap<>();
    profile.knows().forEach(friend -> friends.put(nodeOf(friend, "p" + friends.size()), friend));
    friends.keySet().forEach(friend -> state(me, FOAF.KNOWS, friend));
    friends.forEach(this::describe);
    out.endRDF();
  }

  private void describe(Resource node, FoafPerson person) {
    state(node, RDF.TYPE, FOAF.PERSON);
    text(node, FOAF.NAME, person.name());
    text(node, FOAF.NICK, person.nick());
    text(node, People.ONE_LINE_BIO, person.about());
    link(person.homepage()).ifPresent(page -> state(node, FOAF.HOMEPAGE, page));
    person.mailboxHashes().forEach(hash -> text(node, FOAF.MBOX_SHA1SUM, hash));
    person.seeAlso().stream()
        .flatMap(address -> link(address).stream())
        .forEach(page -> state(node, RDFS.SEEALSO, page));
  }

  /** Leaves out the characters that XML cannot hold even when escaped. */
  private void text(Resource node, IRI property, String text) {
    StringBuilder legal = new StringBuilder();
    text.codePoints().filter(XMLUtil::isValidCharacterDataChar).forEach(legal::appendCodePoint);
    if (!legal.isEmpty()) {
      state(node, property, Values.literal(legal.toString()));
    }
  }

  private void state(Resource subject, IRI property, Value value) {
    out.handleStatement(SimpleValueFactory.getInstance().createStatement(subject, property, value));
  }

  private static Resource nodeOf(FoafPerson person, String blankName) {
    return link(person.uri()).map(Resource.class::cast).orElseGet(() -> Values.bnode(blankName));
  }

  /** Escapes what an IRI may not contain, and gives nothing for text that is no address at all. */
  private static Optional<IRI> link(String address) {
    try {
      ParsedIRI parsed = new ParsedIRI(ParsedIRI.create(address).toString());
      return parsed.isAbsolute() ? Optional.of(Values.iri(parsed.toString())) : Optional.empty();
    } catch (IllegalArgumentException | IndexOutOfBoundsException | URISyntaxException e) {
      return Optional.empty();
    }
  }
}
