#include "frontend/bookmarks.h"

#include "frontend/lower.h"

typedef struct {
    CXTranslationUnit tu;
    Arena *arena;
    Bookmarks *bookmarks;
} Listing;

// In a macro's use, that is all that there is to read.
static bool text_names_opencl(CXTranslationUnit tu, CXCursor function)
{
    CXSourceRange extent = clang_getCursorExtent(function);
    CXFile file;
    unsigned begin, end;
    size_t length = 0;
    clang_getExpansionLocation(clang_getRangeStart(extent), &file, NULL, NULL, &begin);
    clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end);
    const char *text = file ? clang_getFileContents(tu, file, &length) : NULL;
    return !text || begin > end || end > length || names_opencl((CodeText){text + begin, text + end});
}

static bool may_be_wanted(CXTranslationUnit tu, CXCursor cursor)
{
    if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
        return cursor.kind == CXCursor_VarDecl;
    return (clang_getCursorLinkage(cursor) == CXLinkage_External &&
            !clang_Cursor_isFunctionInlined(cursor)) ||
           text_names_opencl(tu, cursor);
}

static CXCursor cursor_at(CXTranslationUnit tu, CXFile file, uint32_t offset)
{
    return clang_getCursor(tu, clang_getLocationForOffset(tu, file, offset));
}

static enum CXChildVisitResult add_bookmark(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *data)
{
    Listing *listing = data;
    CXSourceLocation location = clang_getCursorLocation(cursor);
    if (clang_Location_isInSystemHeader(location) || !may_be_wanted(listing->tu, cursor))
        return CXChildVisit_Continue;
    CXFile file;
    unsigned offset;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    if (!file || !clang_equalCursors(cursor_at(listing->tu, file, offset), cursor))
        return cursor.kind == CXCursor_VarDecl && clang_isInvalidDeclaration(cursor) ? CXChildVisit_Continue
                                                                                     : CXChildVisit_Break;
    LIST_PUSH(listing->arena, listing->bookmarks, (Bookmark){path_of(file), offset});
    return CXChildVisit_Continue;
}

bool bookmarks_list(CXTranslationUnit layer, Arena *arena, Bookmarks *bookmarks)
{
    return !clang_visitChildren(clang_getTranslationUnitCursor(layer), add_bookmark,
                                &(Listing){layer, arena, bookmarks});
}

void bookmarks_visit(CXTranslationUnit tu, Bookmarks bookmarks, CXCursorVisitor visit, void *data)
{
    CXFile file = NULL;
    for (uint32_t i = 0; i < bookmarks.count; i++) {
        if (!i || bookmarks.items[i].path != bookmarks.items[i - 1].path)
            file = clang_getFile(tu, bookmarks.items[i].path);
        visit(cursor_at(tu, file, bookmarks.items[i].offset), clang_getNullCursor(), data);
    }
}
