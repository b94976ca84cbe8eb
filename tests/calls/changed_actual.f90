! What is known of a module variable on entry stops holding when a dummy changes it.
module sizes
  implicit none
  integer :: n, inner, a(12)
!HPF$ DISTRIBUTE a(BLOCK)
contains
  subroutine mark(k)
    integer :: k
    k = k + 3
    a(inner) = a(inner) + 1
  end subroutine

  ! The allocatable is the host's, and is allocated only between the two calls.
  subroutine with_own_array(length)
    integer :: length
    integer, allocatable :: own(:)
!HPF$ DISTRIBUTE own(BLOCK)
    call use_own
    allocate (own(length))
    own = 2
    call use_own
  contains
    subroutine use_own
      if (allocated(own)) a(1) = a(1) + sum(own)
    end subroutine
  end subroutine
end module

program changed_actual
  use sizes
  implicit none
  a = 0
  n = 5 + command_argument_count()
  inner = n - 2
  call mark(n)
  inner = n - 2
  call mark(n)
  call with_own_array(n)
  print '(12i4)', a
end program
