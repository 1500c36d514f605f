package io.rondo.sns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import io.rondo.core.Node;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.record.Tasks;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** A club for a test, whose people each have a folder and a node of their own choosing. */
public final class Town implements AutoCloseable {
  /** How long real nodes are waited for, which a loaded machine must not reach. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Supplier<Node> nodes;
  private final Path folder;
  private final Map<AccountId, RecoveryCode> codes = new HashMap<>();
  private final IdentityHashMap<Member, Path> folders = new IdentityHashMap<>();
  private final Member founder;
  private InstantSource clock = InstantSource.system();
  private int devices;

  /** Founds it. {@code nodes} gives each device its node. */
  public Town(Supplier<Node> nodes, Path folder, Governance governance) {
    this.nodes = nodes;
    this.folder = folder;
    founder = enrol(sns -> sns.found("Town", governance, Profile.named("Founder")));
  }

  /** Returns the founder. */
  public Member founder() {
    return founder;
  }

  /** Sets the clock of the devices that start from now on. */
  public void useClock(InstantSource next) {
    clock = next;
  }

  /** Has the founder invite someone. */
  public Member add(String name) {
    return add(name, founder);
  }

  /** Has a member invite someone. */
  public Member add(String name, Member sponsor) {
    return join(Invitation.parse(sponsor.club().invite("").join().reveal()), name);
  }

  /** Uses an invitation. */
  public Member join(Invitation invitation, String name) {
    return enrol(sns -> sns.join(invitation, Profile.named(name)));
  }

  private Member enrol(Function<Sns, CompletableFuture<Enrolment>> way) {
    return device(
        sns ->
            way.apply(sns)
                .thenApply(
                    made -> {
                      codes.put(made.member().id(), made.recoveryCode());
                      return made.member();
                    }));
  }

  /** Starts a device in a new folder. */
  public Member device(Function<Sns, CompletableFuture<Member>> way) {
    String name = "device-" + ++devices;
    return start(folder.resolve(name), sns -> way.apply(sns.deviceName(name)));
  }

  private Member start(Path own, Function<Sns, CompletableFuture<Member>> way) {
    Node node = nodes.get();
    Member started = Tasks.on(node, way.apply(Sns.on(node, own).clock(clock))).join();
    Member member = Member.class.cast(drivable(node, Member.class, started));
    folders.put(member, own);
    return member;
  }

  /** Wraps the API so that joining any of its futures runs the simulation, if there is one. */
  private static Object drivable(Node node, Class<?> type, Object target) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          Object result;
          try {
            result = method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          Class<?> returned = method.getReturnType();
          if (result instanceof CompletableFuture<?> future) {
            return Tasks.on(node, future);
          }
          boolean api = returned.isInterface() && returned.getPackage().equals(type.getPackage());
          return api ? drivable(node, returned, result) : result;
        });
  }

  /** Links a new device to a member's account. */
  public Member link(Member member) {
    return device(sns -> sns.link(member.account().linkDevice("")));
  }

  /** Starts a device again that was closed. */
  public Member reopen(Member closed) {
    return start(folderOf(closed), Sns::open);
  }

  /** Returns a device's folder. */
  public Path folderOf(Member member) {
    return folders.get(member);
  }

  /** Returns the code that a member was given. */
  public RecoveryCode codeOf(Member member) {
    return codes.get(member.id());
  }

  /** Makes each member a friend of the next. */
  public static void befriend(Member... chain) {
    for (int i = 1; i < chain.length; i++) {
      chain[i - 1].people().befriend(chain[i].id()).join();
      chain[i].people().befriend(chain[i - 1].id()).join();
    }
  }

  /** Publishes a text. */
  public static PostId post(Member author, Audience audience, String text) {
    return author.posts().publish(Draft.of(audience, text)).join().id();
  }

  /** Returns a post's text, if the reader can read it. */
  public static Optional<String> read(Member reader, PostId post) {
    return reader.posts().get(post).join().map(Post::text);
  }

  /** Returns a page's texts. */
  public static List<String> texts(CompletableFuture<PostPage> page) {
    return page.join().posts().stream().map(Post::text).toList();
  }

  /** Returns people's names. */
  public static List<String> names(CompletableFuture<List<Person>> people) {
    return people.join().stream().map(Person::name).toList();
  }

  /** Asserts that a call is refused. */
  public static void assertRefused(Reason reason, Runnable call) {
    assertThatThrownBy(call::run)
        .cause()
        .isInstanceOfSatisfying(SnsException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  @Override
  public void close() {
    folders.keySet().forEach(Member::close);
  }
}
