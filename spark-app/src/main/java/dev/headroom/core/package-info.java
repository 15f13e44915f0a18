/** Settings, errors, file access and small value types that every other package uses. */
@Internal
package dev.headroom.core;
