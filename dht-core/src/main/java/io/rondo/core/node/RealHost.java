package io.rondo.core.node;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.node.disk.DataDirectory;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.BatchedStorage;
import io.rondo.core.store.Storage;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Cbor;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import io.rondo.core.transport.internal.Udp;
import io.rondo.core.transport.netty.Credentials;
import io.rondo.core.transport.netty.NettyLoop;
import io.rondo.core.transport.netty.NettySockets;
import io.rondo.core.transport.netty.NettyUdp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A node on this machine: one event loop, and a pool that has threads only while they are used. */
public final class RealHost implements Host {
  private final NettyLoop loop;
  private final ExecutorService threads;
  private final Callbacks callbacks;
  private final NettySockets sockets;
  private final @Nullable Disk disk;
  private final Storage storage;
  private final Identity identity;
  private final Peer self;
  private InetSocketAddress udpAddress = new InetSocketAddress(0);
  private @Nullable Udp udp;

  /** A data directory, and the one thread that works on it. */
  private record Disk(DataDirectory directory, ExecutorService thread) {
    static Disk open(Path folder, Settings settings) {
      return new Disk(
          new DataDirectory(
              folder, settings.authority(), settings.identity(), () -> newKey(settings)),
          Executors.newSingleThreadExecutor(new DefaultThreadFactory("rondo-disk", true)));
    }

    /** RocksDB crashes the process if it is closed while in use. */
    void close() {
      thread.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(thread);
      directory.close();
    }
  }

  /** Opens the data directory, sets up TLS and, for a member, binds its port. */
  public RealHost(Settings settings) {
    threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("rondo-callback", true));
    // A first start is mostly the loading of classes, so Bouncy Castle and Netty load side by side.
    // Jackson follows, as it is not needed until the node has something to say.
    Path folder = settings.dataDirectory();
    CompletableFuture<Optional<Disk>> opening =
        CompletableFuture.supplyAsync(
            () -> Optional.ofNullable(folder).map(path -> Disk.open(path, settings)), threads);
    CompletableFuture<Identity> identifying =
        opening.thenApplyAsync(opened -> identity(settings, opened), threads);
    CompletableFuture<Credentials> certifying =
        identifying.thenApplyAsync(keys -> Credentials.of(keys, settings.authority()), threads);
    var unused = certifying.thenRunAsync(Cbor::load, threads);
    loop = new NettyLoop();
    callbacks = new Callbacks(loop, threads);
    Credentials own;
    try {
      NettySockets.load();
      own = certifying.join();
      sockets = new NettySockets(loop, threads, own, settings.authority());
    } catch (RuntimeException e) {
      opening.exceptionally(failure -> Optional.empty()).join().ifPresent(Disk::close);
      loop.close();
      threads.shutdown();
      throw Futures.cause(e) instanceof RuntimeException cause ? cause : e;
    }
    identity = identifying.join();
    disk = opening.join().orElse(null);
    storage =
        disk == null
            ? Storage.inMemory()
            : new BatchedStorage(loop, disk.thread(), disk.directory().engine());
    try {
      self =
          new Peer(
              own.id(),
              listen(settings),
              disk == null ? new SecureRandom().nextLong() : disk.directory().incarnation());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private static Identity identity(Settings settings, Optional<Disk> disk) {
    return disk.map(opened -> opened.directory().identity())
        .or(() -> Optional.ofNullable(settings.identity()))
        .orElseGet(() -> Identity.of(newKey(settings)));
  }

  private static Secret newKey(Settings settings) {
    return Scout.chooseKey(settings, RealHost::new, Secret::generate);
  }

  private Address listen(Settings settings) {
    if (settings.listen() == null) {
      if (settings.seeds().stream().allMatch(seed -> seed.host().matches("127(\\.\\d+){3}"))) {
        udpAddress = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      }
      return Address.OF_CLIENT;
    }
    InetSocketAddress bound = sockets.bind(settings.listen());
    udpAddress = bound;
    if (settings.advertise() != null) {
      return settings.advertise();
    }
    InetAddress host =
        bound.getAddress().isAnyLocalAddress()
            ? outwardAddress(settings.seeds())
            : bound.getAddress();
    return new Address(InetAddresses.toAddrString(host), bound.getPort());
  }

  /** Returns the address that faces a seed, or failing that the first that faces outward at all. */
  private static InetAddress outwardAddress(List<Address> seeds) {
    for (Address seed : seeds) {
      try (DatagramSocket probe = new DatagramSocket()) {
        probe.connect(new InetSocketAddress(seed.host(), seed.port())); // This sends nothing.
        if (!probe.getLocalAddress().isAnyLocalAddress()) {
          return probe.getLocalAddress();
        }
      } catch (IOException expected) {
        // Its name may not resolve until this very node is up.
      }
    }
    try {
      List<InetAddress> outward = new ArrayList<>();
      for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
        if (each.isUp() && !each.isLoopback()) {
          each.inetAddresses()
              .filter(address -> !address.isLinkLocalAddress())
              .forEach(outward::add);
        }
      }
      return outward.stream()
          .max(Comparator.comparing(Inet4Address.class::isInstance))
          .orElse(InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot tell which address to advertise; name one", e);
    }
  }

  @Override
  public Peer self() {
    return self;
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Loop loop() {
    return loop;
  }

  @Override
  public Sockets sockets() {
    return sockets;
  }

  @Override
  public synchronized Udp udp() {
    if (udp == null) {
      udp = new NettyUdp(loop, udpAddress);
    }
    return udp;
  }

  @Override
  public Securer securer() {
    return sockets;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Supplier<Optional<UncheckedIOException>> backupTo(Path folder) {
    Disk opened = disk;
    return opened == null ? Host.super.backupTo(folder) : () -> opened.directory().copyTo(folder);
  }

  @Override
  public <T> Promise<T> newPromise() {
    return callbacks.newPromise();
  }

  @Override
  public void spawn(Runnable task) {
    threads.execute(task);
  }

  @Override
  public void await(CompletableFuture<?> future) {
    future.join();
  }

  @Override
  public void close() {
    sockets.unbind();
    loop.close();
    sockets.close();
    if (disk != null) {
      disk.close();
    }
    callbacks.finish();
    threads.shutdown();
  }
}
