! Declarations that need their own result, and enumerators with nothing to count from.
subroutine kinds
  ! ERROR: the declaration of 'w' depends on itself
  integer(w(1)) w
  ! ERROR: the declaration of 'f' depends on itself
  character(len(g(1))) f
  character(len(f(1))) g
end subroutine

subroutine enumerators
  integer :: pair(2)
  enum, bind(c)
    ! ERROR: no default integer follows 'first', so 'second' needs a value
    enumerator :: first = second, second
    ! ERROR: no default integer follows 'most', so 'more' needs a value
    enumerator :: most = huge(1), more
    enumerator :: pair = 1
    ! ERROR: no default integer follows 'pair', so 'next' needs a value
    enumerator :: next
  end enum
end subroutine
