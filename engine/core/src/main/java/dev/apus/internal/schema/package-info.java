/**
 * What the engine does with schemas: storing them, reading data that an older one wrote, converting
 * between record types, and showing data without its classes. Not a public API.
 */
@NullMarked
package dev.apus.internal.schema;

import org.jspecify.annotations.NullMarked;
