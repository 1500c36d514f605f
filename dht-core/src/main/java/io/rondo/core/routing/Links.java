package io.rondo.core.routing;

import io.rondo.core.transport.Peer;
import java.util.List;

/**
 * The members that one member can pass a lookup to.
 *
 * @param successors the members after it, nearest first
 * @param predecessors the members before it, nearest first; in a small ring, the same ones
 * @param longLinks what its {@link Router} keeps: Chord's fingers, or Symphony's links
 */
public record Links(List<Peer> successors, List<Peer> predecessors, List<Peer> longLinks) {}
