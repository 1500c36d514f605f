package io.rondo.sns.web;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.rondo.core.transport.Address;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Serves one device's {@link Seat} to its owner's browser.
 *
 * <pre>{@code
 * try (Seat seat = new Seat(folder.resolve("account"), Uplink.of(node));
 *     WebClient client = WebClient.start(seat, folder, "127.0.0.1:0")) {
 *   System.out.println(client.signInUrl());
 * }
 * }</pre>
 */
public final class WebClient implements AutoCloseable {
  /** Room for the longest post, at the nine bytes that a kanji takes in a form. */
  private static final int MAX_FIELD_BYTES = 4 << 20;

  private final Vertx vertx;
  private final Watches watches;
  private final Path transfers;
  private final URI signInUrl;

  private WebClient(Vertx vertx, Watches watches, Path transfers, URI signInUrl) {
    this.watches = watches;
    this.vertx = vertx;
    this.transfers = transfers;
    this.signInUrl = signInUrl;
  }

  /**
   * Starts serving plain HTTP. The seat stays the caller's to close.
   *
   * @param folder an existing private directory, for the choice of language and files in transit
   * @param listen a {@code HOST:PORT}, where port 0 stands for any
   * @throws IOException if it cannot listen there
   */
  public static WebClient start(Seat seat, Path folder, String listen) throws IOException {
    Address address = Address.parse(listen);
    InetAddress host = InetAddress.getByName(address.host());
    Path transfers = Files.createDirectories(folder.resolve("transfers"));
    MoreFiles.deleteDirectoryContents(transfers, RecursiveDeleteOption.ALLOW_INSECURE);
    Gate gate = new Gate(address.host());
    Language language = new Language(folder.resolve("language"));
    Vertx vertx = Vertx.vertx(options());
    try {
      Router router = Router.router(vertx);
      Site site = new Site(vertx, router, gate, seat, language, transfers);
      WelcomePages.addTo(site);
      PostPages.addTo(site);
      PeoplePages.addTo(site);
      CommunityPages.addTo(site);
      WikiPages.addTo(site);
      SecretPages.addTo(site);
      MessagePages.addTo(site);
      SearchPage.addTo(site);
      SettingsPages.addTo(site, language, transfers);
      int port = listen(vertx, router, new InetSocketAddress(host, address.port()));
      String name =
          host.isAnyLocalAddress()
              ? InetAddresses.toAddrString(InetAddress.getLoopbackAddress())
              : address.host();
      return new WebClient(
          vertx,
          site.watches(),
          transfers,
          URI.create("http://" + HostAndPort.fromParts(name, port) + gate.signInPath()));
    } catch (CompletionException e) {
      vertx.close().await();
      throw new IOException("cannot listen on " + listen + ": " + e.getMessage(), e);
    }
  }

  private static VertxOptions options() {
    return new VertxOptions()
        .setEventLoopPoolSize(1)
        .setMaxWorkerExecuteTime(1)
        .setMaxWorkerExecuteTimeUnit(TimeUnit.HOURS)
        .setFileSystemOptions(
            new FileSystemOptions()
                .setClassPathResolvingEnabled(false)
                .setFileCachingEnabled(false));
  }

  private static int listen(Vertx vertx, Router router, InetSocketAddress address) {
    return vertx
        .createHttpServer(
            new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setMaxFormAttributeSize(MAX_FIELD_BYTES)
                .setMaxFormFields(4096)
                .setMaxInitialLineLength(1 << 15))
        .requestHandler(router)
        .listen(address.getPort(), address.getAddress().getHostAddress())
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .actualPort();
  }

  /** Returns the URL that lets a browser in. It is a secret, and is another at each start. */
  public URI signInUrl() {
    return signInUrl;
  }

  /** Stops serving. */
  @Override
  public void close() throws IOException {
    vertx.close().await();
    watches.close();
    MoreFiles.deleteRecursively(transfers, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
