import org.jspecify.annotations.NullMarked;

/** Rondo's core: identity, transport, the ring, the replicated store and the simulator. */
@NullMarked
module io.rondo.core {
  requires transitive org.jspecify;
  requires static transitive com.google.errorprone.annotations;
  requires static transitive com.fasterxml.jackson.annotation;
  requires static rocksdbjni;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.cbor;
  requires com.fasterxml.jackson.datatype.jdk8;
  requires com.fasterxml.jackson.datatype.jsr310;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires io.netty.transport.classes.epoll;
  requires io.netty.transport.unix.common;
  requires org.bouncycastle.provider;
  requires org.slf4j;

  exports io.rondo.core;
  exports io.rondo.core.agreement;
  exports io.rondo.core.async;
  exports io.rondo.core.coordination;
  exports io.rondo.core.datagram;
  exports io.rondo.core.error;
  exports io.rondo.core.identity;
  exports io.rondo.core.routing;
  exports io.rondo.core.sim;
  exports io.rondo.core.transport;

  opens io.rondo.core.agreement.atomic to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.agreement.internal to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.agreement.raft to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.datagram.internal to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.node to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.overlay to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.ring to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.routing.internal to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.store to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.token to
      com.fasterxml.jackson.databind;
  opens io.rondo.core.transport.admission to
      com.fasterxml.jackson.databind;
}
