/** What the study and the offer both start from: a cluster's runs, pools and power, and the grid's calls. */
@Internal
package dev.headroom.grid.workload;

import dev.headroom.core.Internal;
