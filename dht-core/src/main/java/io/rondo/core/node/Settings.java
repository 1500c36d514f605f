package io.rondo.core.node;

import io.rondo.core.identity.Authority;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.Identity;
import io.rondo.core.routing.Routing;
import io.rondo.core.store.Store;
import io.rondo.core.transport.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node was built with.
 *
 * @param open whether anyone may join the network
 * @param listen null for a client
 */
public record Settings(
    Authority authority,
    boolean open,
    Routing routing,
    @Nullable Identity identity,
    @Nullable Address listen,
    @Nullable Address advertise,
    List<Address> seeds,
    @Nullable Path dataDirectory,
    Store.Options store,
    List<GroupRule> groupRules,
    Duration timeout) {}
