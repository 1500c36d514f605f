package io.rondo.proxy.gateway;

import io.netty.channel.ChannelFuture;
import io.rondo.proxy.http.Reactor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;

/** The world beyond a gateway. Tests put a stub here, so that they send no packet. */
public interface Outside {
  /** The machine's resolver, interfaces and sockets. */
  Outside REAL = new Outside() {};

  /** Returns where names are to be resolved, given threads that may block. */
  default Executor resolvingOn(Executor threads) {
    return threads;
  }

  /** Resolves a name. It may block. */
  default List<InetAddress> resolve(String host) throws UnknownHostException {
    return List.of(InetAddress.getAllByName(host));
  }

  /** Returns this machine's addresses. It may block. */
  default List<InetAddress> ownAddresses() throws SocketException {
    return NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses).toList();
  }

  /** Connects. */
  default ChannelFuture dial(Reactor reactor, InetSocketAddress address, Duration timeout) {
    return reactor.dial(address, timeout);
  }
}
