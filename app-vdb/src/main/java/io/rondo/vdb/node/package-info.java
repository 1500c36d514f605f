/** VDB nodes: members that run a table's queries for callers who would not plan them twice. */
package io.rondo.vdb.node;
