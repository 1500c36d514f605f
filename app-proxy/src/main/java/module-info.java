import org.jspecify.annotations.NullMarked;

/** An anonymizing, caching proxy on Rondo's ring. */
@NullMarked
module io.rondo.proxy {
  requires transitive io.rondo.core;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.codec.http;
  requires io.netty.codec.socks;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires io.netty.transport.classes.epoll;
  requires io.rondo.symphony;
  requires org.bouncycastle.provider;
  requires org.slf4j;

  exports io.rondo.proxy;
  exports io.rondo.proxy.trustees;
  exports io.rondo.proxy.walk;

  opens io.rondo.proxy.circuit to
      com.fasterxml.jackson.databind;
  opens io.rondo.proxy.record to
      com.fasterxml.jackson.databind;
  opens io.rondo.proxy.trustees to
      com.fasterxml.jackson.databind;
}
