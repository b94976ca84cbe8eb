! Sections, shifted bounds and inquiries in inlined bodies.
! PROCS: 1 4
! DUMP-NOT webs: call fill
! DUMP webs: spare(0:5) on v(cyclic)
module parts
  implicit none
contains
  subroutine fill(x, seed)
    integer :: x(-1:,2:), seed, i, j
    do j = lbound(x, 2), ubound(x, 2)
      do i = lbound(x, 1), ubound(x, 1)
        x(i,j) = seed + 3*i + 7*j + size(x)
      end do
    end do
    print *, shape(x), lbound(x), ubound(x)
    if (size(x) > 0) call turn(x(ubound(x, 1):-1:-1,2))
  end subroutine

  subroutine turn(v)
    integer :: v(:)
    v(1) = v(1) + 1000
    print *, v
  end subroutine

  subroutine reverse(v)
    integer :: v(0:5), spare(0:5)
!HPF$ DISTRIBUTE v(CYCLIC)
!HPF$ ALIGN spare(i) WITH v(i)
    spare = v
    v = spare(5:0:-1)
  end subroutine

  subroutine renew(x, n)
    integer, allocatable, intent(out) :: x(:)
    integer :: n
    allocate (x(n:2*n))
    x = n
  end subroutine
end module

program sections
  use parts
  implicit none
  integer :: a(0:7,6), cube(4,3,5), line(14), i
  integer, allocatable :: grown(:)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ DISTRIBUTE cube(BLOCK,BLOCK,*)
!HPF$ DISTRIBUTE (BLOCK) :: line, grown
  a = 0
  cube = 0
  forall (i = 1:14) line(i) = i
  call fill(a, 1)
  call fill(a(7:1:-2,2:6:3), 100)
  call fill(a(5:2,:), 200)
  call fill(cube(:,2,2:4), 300)
  call reverse(line(3:13:2))
  call reverse(line(14:9:-1))
  call reverse(a(3,:))
  call renew(grown, 2)
  call renew(grown, 4)
  print '(8i6)', a, cube, line, grown, lbound(grown), ubound(grown)
end program
