package io.rondo.sns.record;

import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.sns.AccountId;
import java.time.InstantSource;

/** This device, as the writer of one account's records. */
public record Pen(Node node, AccountId account, Identity device, InstantSource clock) {}
