/** The engine behind the API: commit, recovery, the manifest, views and background work. Internal to Basalt. */
@NullMarked
package dev.basalt.store;

import org.jspecify.annotations.NullMarked;
