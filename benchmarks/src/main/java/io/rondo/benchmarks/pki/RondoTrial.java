package io.rondo.benchmarks.pki;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Jvm;
import io.rondo.benchmarks.harness.Line;
import io.rondo.benchmarks.harness.Load;
import io.rondo.benchmarks.harness.Pace;
import io.rondo.benchmarks.pki.Population.Question;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.pki.CaBuilder;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.Pem;
import io.rondo.pki.Publisher;
import io.rondo.pki.Repository;
import io.rondo.pki.Request;
import io.rondo.pki.Verdict;
import io.rondo.pki.Verifier;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CRLReason;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Three members and a client for each core, all in this JVM, with TLS and default settings. */
final class RondoTrial {
  static final String NAME = "Rondo";

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final String DISTRIBUTION_POINTS = "2.5.29.31";
  private static final int IN_FLIGHT = 256;
  private static final int WIDE_RING = 16;
  private static final Line CHAINS = Line.rate("whole chains a second, seen before");
  private static final Line NEW_CHAINS = Line.rate("whole chains a second, first sight");
  private static final Line COLD = Line.cost("a cold check, bytes on the wire", 0);
  private static final Line SPREAD = Line.cost("a revocation to the last of 16 verifiers, ms", 1);

  private final Network network = Network.withSecret(Secret.generate());
  private final Figures figures = new Figures();
  private final Pace pace;
  private final List<Question> questions;
  private final X509Certificate root;
  private final X509Certificate issuer;

  private RondoTrial(Population population, Pace pace) {
    this.pace = pace;
    questions = population.questions();
    List<X509Certificate> chain = Pem.certificates(population.issuerFolder().resolve("chain.pem"));
    issuer = chain.get(0);
    root = chain.get(1);
  }

  public static void main(String[] args) throws Exception {
    Population population = new Population(Path.of(args[1]));
    RondoTrial trial = new RondoTrial(population, PkiSuite.paceOf(args));
    List<Node> members = trial.ring(3);
    List<Node> clients =
        Stream.generate(
                () ->
                    Node.builder(trial.network, Chord.routing())
                        .client()
                        .join(members.get(0).address())
                        .start())
            .limit(CORES)
            .toList();
    List<Repository> repositories = clients.stream().map(Repository::on).toList();
    // A verifier is shown the leaf by its peer, so the ring needs only the CAs and their CRLs.
    for (Path folder : List.of(population.rootFolder(), population.issuerFolder())) {
      CertificateAuthority ca = CertificateAuthority.at(folder).open();
      checkState(repositories.get(0).publish(ca.chain(), ca.crls()).join().refused().isEmpty());
    }
    trial.firstSight(repositories);
    trial.uncached(repositories);
    trial.cached(repositories.get(0));
    clients.forEach(Node::halt);
    members.forEach(Node::halt);
    trial.spread();
    trial.figures.save(Path.of(args[0]));
    System.exit(0);
  }

  private List<Node> ring(int size) {
    List<Node> members = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Node.Builder builder = Repository.serve(Node.builder(network, Chord.routing()));
      members.add(i == 0 ? builder.start() : builder.join(members.get(0).address()).start());
      members.get(i).ready().join();
    }
    return members;
  }

  private Verifier.Builder verifier() {
    return Verifier.trusting(List.of(root));
  }

  /** Returns a way to ask new verifiers, one on each client, that read the ring at each check. */
  private Function<X509Certificate, CompletableFuture<Verdict>> newVerifiers(
      List<Repository> repositories) {
    List<Verifier> verifiers =
        repositories.stream().map(each -> verifier().uncached().build().follow(each)).toList();
    return each ->
        verifiers.get(Math.floorMod(each.hashCode(), verifiers.size())).status(each, issuer);
  }

  /** Each partition once, so that each check also parses a CRL and verifies its signature. */
  private void firstSight(List<Repository> repositories) throws Exception {
    Set<ByteBuffer> points = new HashSet<>();
    List<Question> apart =
        questions.stream()
            .filter(
                each ->
                    points.add(
                        ByteBuffer.wrap(each.certificate().getExtensionValue(DISTRIBUTION_POINTS))))
            .toList();
    long warm = System.nanoTime() + pace.warmup().toNanos() / 2;
    pace.profile(
        "rondo-first-sight",
        () -> {
          for (int round = 0; round < pace.rounds(); ) {
            // A CRL is checked again only once nothing in this JVM holds it.
            System.gc();
            long began = System.nanoTime();
            Load.make(apart.size(), IN_FLIGHT, inOrder(apart, newVerifiers(repositories)));
            if (began - warm > 0) {
              figures.add(NAME, PkiSuite.FIRST, apart.size() * 1e9 / (System.nanoTime() - began));
              round++;
            }
          }
        });
  }

  private void uncached(List<Repository> repositories) throws Exception {
    rate(PkiSuite.UNCACHED, IN_FLIGHT, pace.warmup().dividedBy(3), newVerifiers(repositories));
  }

  private void cached(Repository repository) throws Exception {
    for (int i = 0; i < pace.rounds() * 4; i++) {
      figures.add(NAME, COLD, coldBytes(repository, questions.get(i % questions.size())));
    }
    Verifier cached = verifier().build().follow(repository);
    Load.make(questions.size(), IN_FLIGHT, inOrder(questions, each -> cached.status(each, issuer)));
    rate(PkiSuite.CACHED, CORES, pace.warmup().dividedBy(6), each -> cached.status(each, issuer));
    // The JDK validates a new leaf, and its P-256 is slow.
    int part = Math.min(questions.size() / (pace.rounds() + 1), 1000);
    for (int round = 0; round <= pace.rounds(); round++) {
      long began = System.nanoTime();
      Load.make(
          part,
          CORES,
          inOrder(questions.subList(round * part, (round + 1) * part), cached::verify));
      if (round > 0) {
        figures.add(NAME, NEW_CHAINS, part * 1e9 / (System.nanoTime() - began));
      }
    }
    rate(
        CHAINS,
        CORES,
        pace.warmup().dividedBy(6),
        questions.subList(0, part * (pace.rounds() + 1)),
        cached::verify);
  }

  private void rate(
      Line line,
      int lanes,
      Duration warmup,
      Function<X509Certificate, CompletableFuture<Verdict>> ask)
      throws Exception {
    rate(line, lanes, warmup, questions, ask);
  }

  private void rate(
      Line line,
      int lanes,
      Duration warmup,
      List<Question> asked,
      Function<X509Certificate, CompletableFuture<Verdict>> ask)
      throws Exception {
    IntFunction<Load.Caller> callers =
        lane -> new Asker(() -> asked.get(ThreadLocalRandom.current().nextInt(asked.size())), ask);
    pace.profile("rondo-warmup", () -> Load.callsPerSecond(lanes, callers, warmup));
    pace.profile(
        "rondo-" + line.label().replaceAll("\\W+", "-"),
        () -> {
          for (int round = 0; round < pace.rounds(); round++) {
            figures.add(NAME, line, Load.callsPerSecond(lanes, callers, pace.round()));
          }
        });
  }

  private static IntFunction<Load.Caller> inOrder(
      List<Question> asked, Function<X509Certificate, CompletableFuture<Verdict>> ask) {
    AtomicInteger next = new AtomicInteger();
    return lane -> new Asker(() -> asked.get(next.getAndIncrement()), ask);
  }

  /** All that loopback carries while a new verifier checks a bare leaf and sets up its watches. */
  private double coldBytes(Repository repository, Question question)
      throws IOException, InterruptedException {
    Thread.sleep(20);
    long before = Jvm.loopbackBytes();
    try (Verifier fresh = verifier().build().follow(repository)) {
      check(question, fresh.verify(question.certificate()).join());
      Thread.sleep(50);
      return (double) (Jvm.loopbackBytes() - before);
    }
  }

  /** From before the CA writes to its disk until each of 16 members has been told. */
  private void spread() throws Exception {
    List<Node> members = ring(WIDE_RING);
    CertificateAuthority ca =
        CertificateAuthority.at(Files.createTempDirectory("ca")).createRoot("Spread");
    Publisher publisher = new Publisher(ca, Repository.on(members.get(0)));
    List<Verifier> verifiers =
        members.stream()
            .map(member -> Verifier.trusting(ca.chain()).build().follow(Repository.on(member)))
            .toList();
    for (int round = 0; round < pace.rounds() * 4; round++) {
      X509Certificate victim =
          ca.issue(Request.of("victim-" + round, CaBuilder.newKeys().getPublic()));
      publisher.publishDue().join();
      CountDownLatch good = new CountDownLatch(WIDE_RING);
      CountDownLatch revoked = new CountDownLatch(WIDE_RING);
      Map<Verdict.Status, CountDownLatch> heard =
          Map.of(Verdict.Status.GOOD, good, Verdict.Status.REVOKED, revoked);
      verifiers.forEach(
          each ->
              each.watch(
                  List.of(victim),
                  verdict ->
                      Optional.ofNullable(heard.get(verdict.status()))
                          .ifPresent(CountDownLatch::countDown)));
      checkState(good.await(30, TimeUnit.SECONDS), "a verifier did not find the certificate good");
      long began = System.nanoTime();
      var unused = publisher.publishCrlsOf(ca.revoke("victim-" + round, CRLReason.KEY_COMPROMISE));
      checkState(revoked.await(30, TimeUnit.SECONDS), "a verifier was not told");
      figures.add(NAME, SPREAD, (System.nanoTime() - began) / 1e6);
    }
    members.forEach(Node::halt);
  }

  private static void check(Question question, Verdict verdict) {
    checkState(
        verdict.status() == (question.revoked() ? Verdict.Status.REVOKED : Verdict.Status.GOOD),
        "wrong answer: %s",
        verdict);
  }

  private static final class Asker implements Load.Caller {
    private final Supplier<Question> next;
    private final Function<X509Certificate, CompletableFuture<Verdict>> ask;
    private @Nullable Question question;

    Asker(Supplier<Question> next, Function<X509Certificate, CompletableFuture<Verdict>> ask) {
      this.next = next;
      this.ask = ask;
    }

    @Override
    public CompletableFuture<Verdict> begin() {
      question = next.get();
      return ask.apply(question.certificate());
    }

    @Override
    public void check(@Nullable Object result) {
      RondoTrial.check(requireNonNull(question), (Verdict) requireNonNull(result));
    }
  }
}
