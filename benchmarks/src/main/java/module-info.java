import org.jspecify.annotations.NullMarked;

/** Rondo and its peers, side by side on the same workloads. */
@NullMarked
open module io.rondo.benchmarks {
  requires com.google.common;
  requires com.h2database;
  requires com.hazelcast.core;
  requires info.picocli;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires io.netty.transport.classes.epoll;
  requires io.rondo.bloom;
  requires io.rondo.chord;
  requires io.rondo.core;
  requires io.rondo.pki;
  requires io.rondo.proxy;
  requires io.rondo.sns;
  requires io.rondo.vdb;
  requires io.rondo.vpn;
  requires java.management;
  requires java.net.http;
  requires jdk.httpserver;
  requires jdk.jfr;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.jgroups;
  requires org.apache.lucene.analysis.common;
  requires org.apache.lucene.core;
}
