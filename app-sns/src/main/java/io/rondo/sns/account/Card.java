package io.rondo.sns.account;

import io.rondo.core.identity.NodeId;
import java.util.List;

/**
 * What one device says in public.
 *
 * @param node where it was last started
 * @param linked the devices that it has certified
 */
public record Card(NodeId node, List<Certificate> linked, Statement statement) {}
