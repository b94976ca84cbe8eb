! Scalars give way to their definitions, across calls too, but only while those hold.
! DUMP webs: a(i + 1, j) = a(i + 1, j) + b(merge(n, i - 1, i - 1 < 1), j)
! DUMP webs: do i = 1, n - 2
! DUMP webs: b(i, j) = real8(j)*h
! DUMP-NOT webs: after =
module sizes
  implicit none
  integer :: n, inner, points(2), scratch
  double precision :: h, a(9,9), b(9,9)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b
contains
  subroutine set_sizes(given)
    integer, intent(in) :: given
    n = given
    points(1) = given
    points(2) = given - 1
    inner = points(1) - 2
    h = 1d0/given
  end subroutine

  recursive subroutine change(depth)
    integer :: depth
    if (depth > 0) call change(depth - 1)
    inner = inner - 1
    print *, scratch
  end subroutine
end module

program scalars
  use sizes
  implicit none
  integer :: i, j, after, before, kept, swap, shared(2), other
  double precision :: y
  character(4) :: text = '9'
  equivalence (shared(2), other)
  read (text, *) i
  call set_sizes(i)
  a = 0
  do j = 1, n
    y = j*h
    do i = 1, n
      b(i,j) = y
    end do
  end do
  do j = 1, points(2)
    do i = 1, inner
      after = i + 1
      before = i - 1
      if (before < 1) before = n
      a(after,j) = a(after,j) + b(before,j)
    end do
  end do
  kept = inner
  do j = 1, 3
    scratch = j + 1
    a(scratch,inner) = kept
    call change(0)
    scratch = 0
  end do
  i = 2
  j = 5
  do before = 1, 3
    swap = i
    i = j
    j = swap
    b(i,j) = b(i,j) + before
  end do
  other = 1
  shared(2) = 4
  b(other,1) = -1
  print '(9f8.3)', a, b
  print *, i, j, kept, inner, scratch
end program
