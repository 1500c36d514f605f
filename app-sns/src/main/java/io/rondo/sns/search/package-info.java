/** Search of people and public posts. */
package io.rondo.sns.search;
