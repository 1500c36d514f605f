package io.rondo.sns.foaf;

import static java.util.Comparator.comparing;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.util.Values;
import org.eclipse.rdf4j.model.vocabulary.DC;
import org.eclipse.rdf4j.model.vocabulary.FOAF;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;

/** Finds the people in a file's statements, under the terms that FOAF has had over the years. */
final class People {
  static final IRI ONE_LINE_BIO = Values.iri("http://purl.org/vocab/bio/0.1/olb");

  private static final IRI FILE = Values.iri(Triples.THIS_FILE);
  private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)https?://");
  private static final Pattern SHA1 = Pattern.compile("\\p{XDigit}{40}");

  private final Map<Resource, ListMultimap<IRI, Value>> properties = new LinkedHashMap<>();

  People(List<Statement> statements) {
    for (Statement statement : new LinkedHashSet<>(statements)) {
      properties
          .computeIfAbsent(statement.getSubject(), subject -> ArrayListMultimap.create(2, 1))
          .put(statement.getPredicate(), statement.getObject());
    }
  }

  FoafProfile profile() {
    Resource subject = subject();
    return new FoafProfile(
        describe(subject),
        values(subject, FOAF.KNOWS).stream()
            .filter(known -> !known.equals(subject))
            .map(
                known ->
                    known instanceof Resource node
                        ? describe(node)
                        : FoafPerson.named("", tidy(known)))
            .toList());
  }

  private Resource subject() {
    Set<Value> topicsOfFile = new HashSet<>(values(FILE, FOAF.PRIMARY_TOPIC));

    // A file often calls itself by its address on the web, which cannot be told from another's.
    Set<Value> topicsOfProfiles = new HashSet<>(values(FILE, FOAF.MAKER));
    Set<Value> known = new HashSet<>();
    for (Resource node : properties.keySet()) {
      if (values(node, FOAF.IS_PRIMARY_TOPIC_OF).contains(FILE)) {
        topicsOfFile.add(node);
      }
      if (values(node, RDF.TYPE).contains(FOAF.PERSONAL_PROFILE_DOCUMENT)) {
        topicsOfProfiles.addAll(values(node, FOAF.PRIMARY_TOPIC));
      }
      known.addAll(values(node, FOAF.KNOWS));
    }
    return properties.keySet().stream()
        .filter(this::isPerson)
        .max(
            comparing((Resource node) -> topicsOfFile.contains(node))
                .thenComparing(topicsOfProfiles::contains)
                .thenComparing(node -> values(node, FOAF.KNOWS).size())
                .thenComparing(node -> !known.contains(node)))
        .orElseThrow(() -> new FoafException("the file describes no foaf:Person"));
  }

  private boolean isPerson(Resource node) {
    List<Value> types = values(node, RDF.TYPE);
    return types.contains(FOAF.PERSON)
        || !values(node, FOAF.KNOWS).isEmpty()
        || (types.isEmpty() && !values(node, FOAF.NAME).isEmpty());
  }

  private FoafPerson describe(Resource node) {
    return new FoafPerson(
        node.isIRI() && isAbsolute(node.stringValue()) ? node.stringValue() : "",
        nameOf(node),
        first(texts(node, FOAF.NICK)),
        first(texts(node, ONE_LINE_BIO, DC.DESCRIPTION, FOAF.PLAN)),
        first(
            texts(node, FOAF.HOMEPAGE, FOAF.WEBLOG)
                .filter(address -> WEB_ADDRESS.matcher(address).lookingAt())),
        Stream.concat(
                texts(node, FOAF.MBOX_SHA1SUM)
                    .filter(SHA1.asMatchPredicate())
                    .map(hash -> hash.toLowerCase(Locale.ROOT)),
                // An address written without "mailto:" has been resolved against the file.
                texts(node, FOAF.MBOX)
                    .map(box -> isAbsolute(box) ? box : box.substring(box.lastIndexOf('/') + 1))
                    .map(FoafPerson::hashOfMailbox))
            .distinct()
            .toList(),
        texts(node, RDFS.SEEALSO).filter(People::isAbsolute).toList());
  }

  private String nameOf(Resource node) {
    String given = first(texts(node, FOAF.GIVEN_NAME, foaf("givenname"), FOAF.FIRST_NAME));
    String family =
        first(texts(node, FOAF.FAMILY_NAME, foaf("family_name"), foaf("surname"), FOAF.LAST_NAME));
    return first(
        Streams.concat(
            texts(node, FOAF.NAME, foaf("member_name")),
            Stream.of((given + " " + family).strip()).filter(name -> !name.isEmpty()),
            texts(node, RDFS.LABEL)));
  }

  private List<Value> values(Resource node, IRI property) {
    ListMultimap<IRI, Value> all = properties.get(node);
    return all == null ? List.of() : all.get(property);
  }

  private Stream<String> texts(Resource node, IRI... preferred) {
    return Stream.of(preferred)
        .flatMap(property -> values(node, property).stream())
        .filter(value -> value.isLiteral() || value.isIRI())
        .map(People::tidy)
        .filter(text -> !text.isEmpty());
  }

  /** Undoes the wrapping and indenting of the file, and drops what could steer a terminal. */
  private static String tidy(Value value) {
    return CharMatcher.javaIsoControl()
        .or(CharMatcher.is(' '))
        .trimAndCollapseFrom(value.stringValue(), ' ');
  }

  private static boolean isAbsolute(String link) {
    return !link.startsWith("this-file:");
  }

  private static String first(Stream<String> texts) {
    return texts.findFirst().orElse("");
  }

  private static IRI foaf(String term) {
    return Values.iri(FOAF.NAMESPACE, term);
  }
}
