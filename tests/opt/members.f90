! Arrays of structures that become one array for each member, and some that stay whole.
! PROCS: 1 3
! FLAGS: -O1
! DUMP members: cells_at_x(
! DUMP members: swarm_m(
! DUMP members: spare_next(
! DUMP-NOT members: linked_next
module kinds
  implicit none
  type place
    integer :: x, y
  end type
  type body
    integer :: next
    type(place) :: at
    real(8) :: m(0:1,2)
    logical :: is_on
  end type
contains
  pure subroutine push(b)
    type(body), intent(inout) :: b
    b%m = b%m + b%at%x
    b%is_on = b%m(1,2) < 20
  end subroutine

  integer function total(n)
    integer, intent(in) :: n
    type(body) :: spare(n)
!HPF$ DISTRIBUTE spare(CYCLIC)
    integer :: i
    forall (i = 1:n) spare(i)%next = i*i
    total = sum(spare%next) + size(spare)
  end function
end module

program members
  use kinds
  implicit none
  type(body), allocatable :: swarm(:)
  type(body) :: cells(0:6,5), linked(8), printed(2), one
  integer :: weight(0:6,5)
!HPF$ DISTRIBUTE (BLOCK) :: swarm, linked, printed
!HPF$ DISTRIBUTE cells(BLOCK,BLOCK)
!HPF$ ALIGN weight WITH cells
  integer :: n, i, j, status

  do n = 11, 14, 3
    allocate(swarm(-1:n), stat=status)
    allocate(swarm(3), stat=i)
    do j = -1, n
      swarm(j) = body(mod(j + 5, n), place(j, -j), 1.5d0*j, j /= 3)
    end do
    do j = -1, n
      if (swarm(j)%is_on) call push(swarm(j))
    end do
    swarm(0:n) = swarm(-1:n-1)
    swarm(1)%at = place(swarm(1)%at%y, swarm(1)%at%x + 7)
    one%next = 4
    one = swarm(one%next)
    print *, status, i /= 0, lbound(swarm), ubound(swarm), count(swarm%is_on), one
    print *, swarm(2:n:3)%at%y, swarm(1)%at%x, swarm(5)%m, swarm(2:4)%m(1,2)
    deallocate(swarm)
    print *, allocated(swarm), total(n)
  end do

  cells = one
  forall (i = 0:6, j = 1:5) cells(i,j)%at%x = i*j
  do j = 2, 4
    do i = 1, 5
      cells(i,j)%m(1,1) = cells(i-1,j)%at%x + cells(i,j+1)%at%x
    end do
  end do
  weight = cells%at%x + int(cells%m(1,1))
  print *, sum(weight), cells%at%x

  forall (i = 1:8) linked(i)%next = mod(3*i, 8) + 1
  do i = 1, 8
    j = linked(i)%next
    linked(i)%at%x = linked(j)%next
  end do
  printed = one
  print *, linked%at%x, printed
end program
