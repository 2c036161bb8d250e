/**
 * Codecs for Protobuf messages, Avro records and, through Jackson, ordinary classes. Each needs
 * only its own library on the class path.
 */
@NullMarked
package dev.apus.codecs;

import org.jspecify.annotations.NullMarked;
