package io.rondo.sns.member;

import io.rondo.core.Node;
import java.nio.file.Path;
import java.time.InstantSource;

/** Where and how a device runs. */
public record Site(Node node, Path folder, String deviceName, InstantSource clock) {}
