// Records in a user's program where the tensim that it was built against keeps llk/. The public
// CMake targets define the macro; library_root.cpp reads the symbol.
#pragma once

#ifdef TENSIM_SHARE_FOLDER
extern "C" [[gnu::used]] inline const char* const tensim_share_folder = TENSIM_SHARE_FOLDER;
#endif
